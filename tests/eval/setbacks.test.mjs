// Providers that are busy or broken, and runs that are cut short.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { asks, files, grades, read } from '../lib/evals.mjs';
import { model } from '../lib/providers.mjs';
import { CTRL_C, terminal } from '../lib/terminal.mjs';
import { user } from '../lib/toolpage.mjs';

const never = () => new Promise(() => {});

function later() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

test('each way of asking for a pause is heeded', async (t) => {
  const refusals = [
    { status: 429, headers: { 'retry-after': '0' } },
    { status: 529, headers: { 'retry-after-ms': '100' } },
    { status: 503, headers: { 'retry-after': new Date(0).toUTCString() } },
    { status: 429, body: { error: { details: [{ retryDelay: '0.2s' }] } } },
    { status: 429, headers: { 'retry-after': '0.3' } },
    { status: 500 },
    { status: 409 },
  ];
  const server = await model(t, 'gemini', () => refusals.shift());
  const me = user(t);
  const { code, stderr } = await me.run(...files(me, [asks('Hi')]), ...server.flags);
  assert.deepEqual([code, stderr.match(/[\d.]+ s/g)], [0, ['0.0 s', '0.1 s', '0.0 s', '0.2 s', '0.3 s']]);
});

test('one refusal holds back every case', async (t) => {
  const [second, paused] = [later(), later()];
  const server = await model(t, 'anthropic', ({ prompt }) => {
    if (prompt === 'One')
      return second.promise.then(() => ({ status: 429, headers: { 'retry-after': '200' } }));
    second.resolve();
    return paused.promise;
  });
  const me = user(t);
  const command = [
    ...files(
      me,
      ['One', 'Two', 'Three'].map((it) => asks(it)),
    ),
    ...server.flags,
  ];
  const { child, ended } = me.start([...command, '--jobs', '2', '--report', 'r.json']);
  await once(child.stderr, 'readable');
  const saved = appears(t, me, 'r.json');
  paused.resolve();
  await saved;
  child.kill('SIGINT');
  await ended;
  assert.deepEqual(server.asked.map(({ prompt }) => prompt).sort(), ['One', 'Two']);
});

test('waiting ends where it cannot help', async (t) => {
  for (const [answer, requests, advice] of [
    [{ status: 429, headers: { 'retry-after': '0' } }, 9, /Try later/],
    [{ status: 429, headers: { 'retry-after': '86400' } }, 1, /Try later/],
    [{ status: 429, body: { error: { code: 'insufficient_quota' } } }, 1, /quota/],
    [{ status: 429, headers: { 'x-should-retry': 'false' } }, 1, /Try later/],
    [
      { status: 400, body: { error: { message: 'You have reached your specified API usage limits.' } } },
      1,
      /quota/,
    ],
    [
      {
        status: 429,
        body: {
          error: { details: [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] }] },
        },
      },
      1,
      /quota/,
    ],
  ]) {
    const server = await model(t, 'openai', () => answer);
    const me = user(t);
    const report = await me.json(...files(me, [asks('One'), asks('Two')]), ...server.flags, '--jobs', '1');
    assert.deepEqual([report.code, report.complete, server.asked.length], [4, false, requests]);
    assert.match(report.error, advice);
  }
});

test('a fault in one request is an error of that trial alone', async (t) => {
  const server = await model(
    t,
    'openai',
    ({ prompt }) => ({ Slow: never(), Broken: { status: 500 } })[prompt],
  );
  const me = user(t);
  const cases = ['Slow', 'Broken', 'Fine'].map((it) => asks(it));
  const report = await me.json(...files(me, cases), ...server.flags, '--model-timeout', '2');
  assert.deepEqual([report.code, report.complete, grades(report)], [1, true, ['error', 'error', 'pass']]);
  assert.match(report.cases[0].trials[0].reason, /--model-timeout/);
});

/** Resolves once a file of this name is in the user's folder. */
function appears(t, me, name) {
  const { promise, resolve } = later();
  const watcher = fs.watch(me.dir, () => fs.existsSync(path.join(me.dir, name)) && resolve());
  t.after(() => watcher.close());
  return promise;
}

async function stuck(t) {
  const server = await model(t, 'openai', ({ prompt }) => (prompt === 'Two' ? never() : undefined));
  const me = user(t);
  const flags = [
    ...server.flags,
    '--jobs',
    '1',
    '--threshold',
    '0',
    '--report',
    'r.json',
    '--html',
    'r.html',
  ];
  return { me, server, command: [...files(me, [asks('One'), asks('Two')]), ...flags] };
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  test(`finished trials outlive ${signal}`, async (t) => {
    const { me, command } = await stuck(t);
    const saved = appears(t, me, 'r.html');
    const { child, ended } = me.start(command);
    await saved;
    child.kill(signal);
    const { code, stdout } = await ended;
    const report = JSON.parse(read(me, 'r.json'));
    assert.deepEqual([report.complete, report.passed, grades(report)], [false, false, ['pass', undefined]]);
    assert.match(read(me, 'r.html'), /Incomplete: 1 of 2/);
    if (signal !== 'SIGKILL') assert.deepEqual([code, /Incomplete/.test(stdout)], [4, true]);
  });
}

test('an earlier report is not replaced by part of a run', async (t) => {
  const { me, server, command } = await stuck(t);
  await me.run(...command, '--filter', 'One');
  const before = read(me, 'r.json');
  const { child, ended } = me.start(command);
  await server.requested('/v1/chat/completions', 3);
  child.kill('SIGINT');
  assert.match((await ended).stderr, /saved: r\.partial\.json/);
  assert.equal(read(me, 'r.json'), before);
  assert.deepEqual(grades(JSON.parse(read(me, 'r.partial.json'))), ['pass', undefined]);

  for (const flags of [
    ['--model-timeout', '0.1', '--filter', 'Two'],
    ['--model-timeout', '0.5', '--baseline', 'r.json'],
    ['--filter', 'One', '--baseline', 'r.json', '--runs', '2'],
  ]) {
    await me.run(...command, ...flags);
    assert.equal(read(me, 'r.json'), before, flags.join(' '));
  }
});

test('a terminal shows progress, and Ctrl-C there gives the results so far', async (t) => {
  const { me, command } = await stuck(t);
  const person = terminal(t, { ...me, env: { ...me.env, TERM: 'xterm' } }, ...command);
  await person.shows(/1\/2 trials.*1 passed/);
  person.type(CTRL_C);
  const { code, screen } = await person.ended;
  assert.deepEqual([code, /pass +One\n/.test(screen)], [4, true]);
});

test('a server that is not there stops the run with the next step', async (t) => {
  const me = user(t);
  const gone = [];
  const server = await model({ after: (close) => gone.push(close) }, 'ollama', () => undefined);
  for (const close of gone) close();
  const { code, error } = await me.json(...files(me, [asks('Hi')]), ...server.flags);
  assert.equal(code, 4);
  assert.match(error, /cannot be reached.*OLLAMA_HOST/);
});
