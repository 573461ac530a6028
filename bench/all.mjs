// Times every feature through every interface that has it, at several sizes. Every result is checked.
import { parseArgs } from 'node:util';
import { COMMANDS } from './all/commands.mjs';
import { Content } from './all/content.mjs';
import { INTERFACES } from './all/interfaces.mjs';
import { WORKLOADS } from './all/workloads.mjs';
import { withRun } from './lib/run.mjs';
import { rounded, typical } from './lib/sampling.mjs';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: Object.keys(INTERFACES).join() },
    rows: { type: 'string', default: '' },
    seed: { type: 'string', default: '1' },
    budget: { type: 'string', default: '0.5' },
  },
});
const columns = flags.only.split(',');
const unknown = columns.find((name) => !INTERFACES[name]);
if (unknown) throw new Error(`unknown interface ${unknown}; known: ${Object.keys(INTERFACES).join(', ')}`);
const isWanted = ({ name }) => new RegExp(flags.rows, 'i').test(name);

/** `prepare` gives a step that returns its own milliseconds. */
async function cell(label, prepare) {
  try {
    const ms = rounded(await typical(await prepare(), 1000 * Number(flags.budget)));
    console.error(`${label}: ${ms}`);
    return ms.toLocaleString('en', { maximumSignificantDigits: 9 });
  } catch (error) {
    console.error(`${label} FAILED: ${error.message.slice(0, 600)}`);
    process.exitCode = 1;
    return 'failed';
  }
}

/** Each column starts a host of its own, and has the machine to itself. */
const timeColumn = (column, workloads, content) =>
  withRun(async (run) => {
    const client = await INTERFACES[column](run);
    const cells = [];
    for (const { name, needs = [], prepare } of workloads) {
      const isOffered = needs.every((need) => client.offers.includes(need));
      cells.push(isOffered ? await cell(`${column}, ${name}`, () => prepare(client, content)) : '');
      await client.closeAll();
    }
    return cells;
  });

function printTable([head, ...rows]) {
  const rule = head.map((_, place) => (place ? '---:' : '---'));
  if (rows.length) console.log([head, rule, ...rows].map((row) => `| ${row.join(' | ')} |\n`).join(''));
}

await withRun(async (run) => {
  const content = new Content(run, Number(flags.seed));
  const workloads = WORKLOADS.filter(isWanted);
  const table = [['Median, ms', ...columns], ...workloads.map(({ name }) => [name])];
  for (const column of workloads.length ? columns : []) {
    const cells = await timeColumn(column, workloads, content);
    for (const [place, text] of cells.entries()) table[place + 1].push(text);
  }
  printTable(table);

  const commands = [['Whole command', 'Median, ms']];
  for (const { name, prepare } of COMMANDS.filter(isWanted)) {
    commands.push([name, await cell(name, () => prepare(run, content))]);
  }
  printTable(commands);
  content.close();
});
