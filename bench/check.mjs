// `toolpage check` on sites of growing size, and on one page beside Lighthouse's `agentic-browsing` category.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { CHROME, FLAGS } from './lib/chrome.mjs';
import { withRun } from './lib/run.mjs';
import { quantile } from './measure.mjs';

const { values: flags } = parseArgs({
  options: { pages: { type: 'string', default: '1,100,1000' }, runs: { type: 'string', default: '5' } },
});
const TOOLPAGE = path.resolve(process.env.TOOLPAGE ?? '../target/release/toolpage');
const LIGHTHOUSE = path.join(import.meta.dirname, 'node_modules/lighthouse/cli/index.js');
const BROWSER = ['--browser', CHROME, ...FLAGS.map((flag) => `--browser-arg=${flag}`)];

const SCRIPT = `for (const [name, description] of [
  ['search_recipes', 'Finds recipes by dish or ingredient, and returns their titles.'],
  ['get_season', 'Returns the months in which a vegetable is at its best.'],
]) document.modelContext.registerTool({
  name, description, annotations: { readOnlyHint: true }, execute: ({ query }) => ({ query }),
  inputSchema: { type: 'object', properties: { query: { type: 'string', description: 'What to look up.' } } },
});`;

// One control has no description, so that there is a finding to check.
const TOOLS = `<script src="tools.js"></script>
<form toolname="subscribe" tooldescription="Signs up for the weekly letter.">
  <label>Email <input name="email" type="email"></label><input name="topic"><button>Subscribe</button>
</form>`;
/** Every fourth page has no tools and a clock, which is the kind that is tempting to wait for. */
const CLOCK = '<script>setInterval(() => { document.title = Date.now(); }, 1000)</script>';

function generate(folder, count) {
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'tools.js'), SCRIPT);
  const name = (index) => (index % count === 0 ? 'index.html' : `recipe-${index % count}.html`);
  for (let index = 0; index < count; index++) {
    const links = [1, 7, 31].map((step) => `<a href="${name(index + step)}">Recipe ${step}</a>`).join(' ');
    fs.writeFileSync(
      path.join(folder, name(index)),
      `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Recipe ${index}</title></head><body>
<h1>Recipe ${index}</h1>${'<p>Chop the onions, and let them soften in oil over a low flame.</p>'.repeat(40)}${links}
${index % 4 === 3 ? CLOCK : TOOLS}</body></html>`,
    );
  }
}

/** From the start of a command to its end, with the JSON that it printed. */
async function time(run, command, args, env = {}) {
  const began = performance.now();
  const options = { cwd: run.dir, env: { ...run.env, ...env }, maxBuffer: 2 ** 28, timeout: 900_000 };
  const { stdout } = await promisify(execFile)(command, args, options);
  return { seconds: (performance.now() - began) / 1000, output: JSON.parse(stdout) };
}

async function check(run, target, count) {
  const { seconds, output } = await time(run, TOOLPAGE, ['check', target, '--json', ...BROWSER]);
  assert.deepEqual([output.pages, output.tools], [count, 3]);
  const finding = output.findings.find(({ rule }) => rule === 'undescribed-control');
  assert.equal(finding.pages.length, count - Math.floor(count / 4));
  return seconds;
}

async function lighthouse(run, url) {
  const chromeFlags = FLAGS.map((flag) => flag.replace(/=(.* .*)/, '="$1"')).join(' ');
  const args = [
    url,
    '--only-categories=agentic-browsing',
    '--output=json',
    '--quiet',
    '--no-enable-error-reporting',
  ];
  const { seconds, output } = await time(
    run,
    process.execPath,
    [LIGHTHOUSE, ...args, `--chrome-flags=${chromeFlags}`],
    { CHROME_PATH: CHROME },
  );
  assert.match(JSON.stringify(output.audits['webmcp-registered-tools']), /search_recipes/);
  assert.equal(output.audits['webmcp-schema-validity'].score, 0.5);
  return seconds;
}

await withRun(async (run) => {
  const one = path.join(run.dir, 'one');
  generate(one, 1);
  run.site.mounts['/'] = one;
  const url = `${run.site.origin}/index.html`;
  const [ours, theirs] = [[], []];
  for (let round = 0; round < Number(flags.runs); round++) {
    ours.push(await check(run, url, 1));
    theirs.push(await lighthouse(run, url));
  }
  const [toolpage, rival] = [ours, theirs].map((times) => quantile(times, 0.5));
  console.log(
    `One page, median of ${flags.runs}: Toolpage ${toolpage.toFixed(2)} s, Lighthouse ${rival.toFixed(2)} s (${(rival / toolpage).toFixed(1)}x)\n`,
  );

  console.log('| Pages | Seconds | ms a page |\n| ---: | ---: | ---: |');
  for (const count of flags.pages.split(',').map(Number)) {
    const folder = path.join(run.dir, `site-${count}`);
    generate(folder, count);
    const seconds = await check(run, folder, count);
    console.log(`| ${count} | ${seconds.toFixed(2)} | ${((1000 * seconds) / count).toFixed(0)} |`);
  }
});
