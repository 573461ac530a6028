// `toolpage check` on one page, in turns with Lighthouse's `agentic-browsing` category.
import assert from 'node:assert/strict';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { CHROME, FLAGS } from './lib/chrome.mjs';
import { timeCheck, writeRecipes } from './lib/recipes.mjs';
import { withRun } from './lib/run.mjs';
import { median, rounded, timed } from './lib/sampling.mjs';

const { values: flags } = parseArgs({ options: { runs: { type: 'string', default: '5' } } });
const LIGHTHOUSE = [
  process.execPath,
  path.join(import.meta.dirname, 'node_modules/lighthouse/cli/index.js'),
  '--only-categories=agentic-browsing',
  '--output=json',
  '--quiet',
  '--no-enable-error-reporting',
  `--chrome-flags=${FLAGS.map((flag) => flag.replace(/=(.* .*)/, '="$1"')).join(' ')}`,
];

async function timeLighthouse(run, url) {
  const { ms, output } = await timed(() => run.exec([...LIGHTHOUSE, url], { CHROME_PATH: CHROME }));
  const { audits } = JSON.parse(output);
  assert.match(JSON.stringify(audits['webmcp-registered-tools']), /search_recipes/);
  assert.equal(audits['webmcp-schema-validity'].score, 0.5);
  return ms;
}

await withRun(async (run) => {
  run.site.mounts['/'] = path.join(run.dir, 'recipes');
  writeRecipes(run.site.mounts['/'], 1);
  const url = `${run.site.origin}/index.html`;
  const [ours, theirs] = [[], []];
  for (let round = 0; round < Number(flags.runs); round++) {
    ours.push(await timeCheck(run, url, 1));
    theirs.push(await timeLighthouse(run, url));
  }
  const [toolpage, lighthouse] = [ours, theirs].map(median).map(rounded);
  console.log(
    `Toolpage ${toolpage} ms, Lighthouse ${lighthouse} ms (${(lighthouse / toolpage).toFixed(1)}x)`,
  );
});
