// What `test` prints and writes, and how it ends.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { eventually, processesOf } from '../lib/processes.mjs';
import { PATIENT, stage } from '../lib/stage.mjs';
import { call, casesOf, read, suite } from '../lib/suites.mjs';
import { ROOT, user } from '../lib/toolpage.mjs';

test('the flights example passes its suite and matches its snapshot', async (t) => {
  const at = (file = '') => path.join(ROOT, 'examples/flights', file);
  const flags = ['--snapshot', at('snapshot.json'), '--yes', ...PATIENT];
  const { code, passed, skipped, snapshot } = await user(t).json('test', at(), at('evals.json'), ...flags);
  assert.deepEqual([code, passed, skipped, snapshot.status], [0, 5, 1, 'unchanged']);
});

test("the terminal, JUnit and the report agree, and a page's text stays text", async (t) => {
  const { me, url } = await stage(t, `tool('say', () => '\\x1b[2J</failure>\\n  pass  \\uffff');`);
  const file = suite(me, {
    'Picked good': [call('say')],
    'Picked bad': [call('say', {}, { result: 'hi' }), call('say')],
    'Picked none': [],
    Other: [call('say')],
  });
  const flags = ['--filter', 'picked', '--junit', 'out/junit.xml', '--report', 'out/report.json', ...PATIENT];
  const { code, stdout } = await me.run('test', url, file, ...flags);
  assert.equal(code, 1);
  assert.deepEqual(stdout.split('\n'), [
    'evals.json',
    '  pass  Picked good',
    '  FAIL  Picked bad  evals.json:3',
    '        failed   say {}',
    '                 result',
    '                   expected: "hi"',
    '                   actual:   "\\u001b[2J</failure>\\n  pass  \uffff"',
    '        not run  say',
    '  skip  Picked none',
    '        it expects no call, which only a model can get wrong',
    '',
    '1 passed, 1 failed, 1 skipped',
    '',
  ]);
  const junit = read(me, 'out/junit.xml');
  assert.match(
    junit,
    /<testsuite name="evals.json" tests="3" (disabled|skipped)="1" errors="0" failures="1"/,
  );
  assert.equal(junit.split('</failure>').length, 2);
  assert.ok(!junit.includes('\x1b') && !junit.includes('\uffff'));
  const { mismatches } = casesOf(JSON.parse(read(me, 'out/report.json')))['Picked bad'].steps[0];
  assert.equal(mismatches[0].expected, '"hi"');
});

test('wrong usage is refused before any page is opened', async (t) => {
  const { me, site, url } = await stage(t);
  const good = suite(me, { a: [call('f')] });
  const bad = suite(me, { a: [], b: [call('f', { x: { $gtt: 1 } })] }, 'bad.json');
  const before = read(me, good);
  for (const [args, message] of [
    [[url, good, bad], /^bad\.json:3: case "b": "\$gtt" is not an operator\. Did you mean \$gte?\?/],
    [[url, 'absent.json'], /^absent\.json: .*Check the path/],
    [[url], /SUITE/],
    [[url, good, '--filter', 'zzz'], /no case has/],
    [[url, good, '--jobs', '0'], /--jobs/],
    [[url, good, '--report', `./${good}`], /a file of its own/],
    [[url, '--snapshot', good, '--update'], /not a snapshot/],
    [['@1', good], /fresh page/],
  ]) {
    const { code, error } = await me.json('test', ...args);
    assert.equal(code, 2, error);
    assert.match(error, message);
  }
  assert.deepEqual([read(me, good), site.requests], [before, []]);
});

test('a page that does not load is not a failed case', async (t) => {
  const { me, site } = await stage(t);
  const { code, error } = await me.json('test', site.url('/absent'), suite(me, { a: [call('f')] }));
  assert.equal(code, 4);
  assert.match(error, /did not load/);
});

test('Ctrl-C keeps the finished cases and leaves no browser', async (t) => {
  const { me, site, url } = await stage(t, `tool('now', () => 1); tool('hold', () => fetch('/hold/it'));`);
  const file = suite(me, { first: [call('now')], second: [call('hold')], third: [call('now')] });
  const { child, ended } = me.start(['test', url, file, '--jobs', '1', '--json', ...PATIENT]);
  await site.requested('/hold/it');
  child.kill('SIGINT');
  const { code, stdout } = await ended;
  const { passed, skipped, interrupted } = JSON.parse(stdout);
  assert.deepEqual([code, passed, skipped, interrupted], [4, 1, 2, true]);
  await eventually(() => processesOf(me).length === 0);
});

test("a manifest's tools are tested with no browser", async (t) => {
  const me = user(t, { TOOLPAGE_BROWSER: 'no-such-browser' });
  fs.mkdirSync(path.join(me.dir, 'dist'));
  fs.writeFileSync(
    path.join(me.dir, 'dist/index.html'),
    '<html lang="en"><title>Tides</title><p>The tides rise.',
  );
  assert.equal((await me.run('build', 'dist')).code, 0);
  const found = { result: { items: [{ title: 'Tides' }] } };
  const file = suite(me, { found: [call('search_site', { query: 'tide' }, found)], missing: [call('pay')] });
  const report = await me.json('test', 'dist/.well-known/webmcp.json', file, '--snapshot', 'tools.json');
  assert.deepEqual([report.code, report.passed, report.failed, report.snapshot.tools], [1, 1, 1, 3]);
});
