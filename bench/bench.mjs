// Runs the contenders in rotation and prints the median of each figure.
import { execFileSync } from 'node:child_process';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { contenders, select } from './contenders.mjs';
import { CHROME } from './lib/chrome.mjs';
import { quantile, rounded } from './lib/sampling.mjs';
import { measure } from './measure.mjs';

const FIGURES = {
  readyMs: 'spawn to tools/list (ms)',
  coldMs: 'spawn to first page-tool result (ms)',
  p50Ms: 'warm call p50 (ms)',
  p99Ms: 'warm call p99 (ms)',
  calls: 'warm calls timed per run',
  perSecond: 'calls/s, 32 in flight',
  megabyteMs: '1 MB result (ms)',
  hostMb: 'PSS, host alone (MiB)',
  totalMb: 'PSS, host + browser (MiB)',
  listBytes: 'initial tools/list (bytes)',
  taskBytes: '3-call task, read by the model (bytes)',
  cliMs: 'one warm CLI call (ms)',
};

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string' },
    runs: { type: 'string', default: '5' },
    budget: { type: 'string', default: '10' },
    json: { type: 'boolean' },
  },
});
const [rounds, budgetMs] = [Number(flags.runs), Number(flags.budget) * 1000];
if (!(rounds >= 1 && budgetMs > 0)) throw new Error('--runs and --budget take positive numbers');
const names = select(flags.only);
const results = Object.fromEntries(names.map((name) => [name, { median: {}, runs: [], errors: [] }]));
const loads = [];

for (let round = 0; round < rounds; round++) {
  for (let turn = 0; turn < names.length; turn++) {
    const name = names[(round + turn) % names.length]; // each round starts with a different one
    console.error(`round ${round + 1}/${rounds}: ${name}`);
    loads.push(os.loadavg()[0]);
    try {
      results[name].runs.push(await measure(contenders[name], budgetMs));
    } catch (error) {
      console.error(`  FAILED: ${error.message}`);
      results[name].errors.push(error.message);
      process.exitCode = 1;
    }
  }
}

for (const { median, runs } of Object.values(results)) {
  for (const key of Object.keys(FIGURES)) {
    const values = runs.map((run) => run[key]).filter(Number.isFinite);
    if (values.length) median[key] = quantile(values, 0.5);
  }
}

const browser = execFileSync(CHROME, ['--version'], { encoding: 'utf8', stdio: 'pipe' }).trim();
const machine = {
  browser,
  node: process.version,
  cores: os.availableParallelism(),
  load: quantile(loads, 0.5),
};

if (flags.json) {
  console.log(JSON.stringify({ machine, results }, null, 2));
} else {
  const format = (n) => (n ? rounded(n) : '-');
  const row = (label, cell) => console.log(`| ${[label, ...names.map(cell)].join(' | ')} |`);
  console.log(`${browser}, Node ${machine.node}, ${machine.cores} cores, load ${machine.load.toFixed(1)}\n`);
  row('median', (name) => name);
  row('---', () => '---:');
  for (const [key, label] of Object.entries(FIGURES)) row(label, (name) => format(results[name].median[key]));
  row('runs that passed', (name) => `${results[name].runs.length}/${rounds}`);
  for (const [name, { runs, errors }] of Object.entries(results)) {
    const remark = errors[0] ?? runs.find((run) => run.note)?.note;
    if (remark) console.log(`\n${name}: ${remark}`);
  }
}
