// Rates, thresholds, baselines and reports.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { asks, call, files, follows, read, said } from '../lib/evals.mjs';
import { model } from '../lib/providers.mjs';
import { user } from '../lib/toolpage.mjs';

/** A model that does, in each run of a prompt, as the next letter says: Pass, Fail or Error. */
function plays(t, letters) {
  const left = Object.fromEntries(Object.entries(letters).map(([prompt, runs]) => [prompt, [...runs]]));
  const answers = { P: { calls: [['find', {}]] }, F: { text: 'No idea.' }, E: { status: 400 } };
  return model(t, 'openai', ({ prompt, step }) => (step ? undefined : answers[left[prompt].shift()]));
}
const finds = (...prompts) => prompts.map((prompt) => asks(prompt, call('find')));

test('errors stay out of the rate, and count against the threshold', async (t) => {
  const me = user(t);
  const run = async (...flags) => {
    const server = await plays(t, { Easy: 'PPPPP', Hard: 'PPFFE' });
    return me.run(...files(me, finds('Easy', 'Hard')), ...server.flags, '--runs', '5', ...flags);
  };
  const { code, stdout } = await run('--threshold', '0.75', '--report', 'out/r.json');
  assert.equal(code, 1);
  assert.match(
    stdout,
    /^pass +5\/5 +57% to 100% +Easy\nfail +2\/4 +15% to 85% +Hard\n +2× fail: "find" was not called/,
  );
  assert.match(stdout, /Pass rate 78% \(95% interval 45% to 94%\): 7 passed, 2 failed, 1 error\./);
  assert.match(stdout, /7 of 10 passed, which is below the threshold of 75%/);
  const report = JSON.parse(read(me, 'out/r.json'));
  assert.deepEqual([report.format, report.version, report.summary.rate], ['toolpage-eval', 1, 7 / 9]);
  assert.deepEqual(
    report.cases[1].trials.map(({ run }) => run),
    [1, 2, 3, 4, 5],
  );
  assert.equal((await run('--threshold', '70%')).code, 0);
  assert.equal((await run()).code, 1);
});

test('a baseline is compared by case, and says which changes exceed noise', async (t) => {
  const me = user(t);
  const flags = ['--runs', '5', '--report', 'r.json'];
  const before = {
    Worse: 'PPPPP',
    Better: 'FFFFF',
    Noise: 'PPPPF',
    Same: 'PPPPP',
    Edited: 'PPPPP',
    Gone: 'PPPPP',
  };
  await me.run(...files(me, finds(...Object.keys(before))), ...(await plays(t, before)).flags, ...flags);
  const after = {
    New: 'PPPPP',
    Same: 'PPPPP',
    Noise: 'PPFFF',
    Better: 'PPPPP',
    Worse: 'FFFFF',
    Edited: 'FFFFF',
  };
  const cases = [...finds('New', 'Same', 'Noise', 'Better', 'Worse'), asks('Edited')];
  const server = await plays(t, after);
  const { stdout } = await me.run(...files(me, cases), ...server.flags, ...flags, '--baseline', 'r.json');
  const report = JSON.parse(read(me, 'r.json'));
  for (const { name, baseline } of report.cases) assert.equal(baseline.change, name.toLowerCase());
  const { overall, missing } = report.baseline;
  assert.deepEqual(
    [overall.change, overall.before, overall.after, missing],
    ['noise', [14, 6], [12, 8], ['Gone']],
  );
  assert.match(stdout, /Worse +\(worse: was 5\/5\)/);
  assert.deepEqual(
    fs.readdirSync(me.dir).filter((name) => name.startsWith('r.')),
    ['r.json'],
  );
});

test('what a suite, a tool or a model says stays text', async (t) => {
  const evil = (place) => `"'></pre></title><script>${place}</script><img src=x>\x1b[2J\n::error::`;
  const answers = {
    [evil('prompt')]: [{ text: evil('words'), calls: [[evil('tool'), { q: evil('input') }]] }],
  };
  const server = await model(t, 'openai', follows(answers));
  const me = user(t);
  const expectedCall = [call(evil('tool'), { q: evil('expected') }, { mockOutput: evil('result') })];
  const cases = [{ name: evil('name'), messages: [said(evil('prompt'))], expectedCall }];
  const { stdout } = await me.run(
    ...files(me, cases, [{ name: evil('tool') }]),
    ...server.flags,
    '--html',
    'r.html',
  );
  const html = read(me, 'r.html');
  for (const place of ['name', 'prompt', 'words', 'tool', 'input', 'expected', 'result']) {
    assert.ok(html.includes(`&lt;script&gt;${place}&lt;/script&gt;`), place);
  }
  assert.doesNotMatch(html, /<script|<img|"'>|url\(|href="(?!data:)/);
  assert.ok(!(html + stdout).includes('\x1b'));
  assert.doesNotMatch(stdout, /^\s*::/m);
});
