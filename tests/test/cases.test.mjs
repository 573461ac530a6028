// What makes a case pass, fail or be skipped.
import assert from 'node:assert/strict';
import test from 'node:test';
import { page } from '../lib/site.mjs';
import { PATIENT, stage } from '../lib/stage.mjs';
import { call, casesOf, suite } from '../lib/suites.mjs';

const TOOLS = `
  tool('echo', ({ value }) => value);
  tool('throws', () => { throw new Error('no seats'); });
  let total = 0;
  tool('add', ({ n }) => (total += n), {
    inputSchema: { type: 'object', properties: { n: { type: 'integer', maximum: 9 } }, required: ['n'] },
  });
  tool('order', (input) => input, { inputSchema: { type: 'object', required: ['size', 'day'], properties: {
    size: { enum: ['S', 'M'] }, day: { type: 'string', format: 'date' },
    count: { type: 'integer', multipleOf: 5 }, name: { type: 'string' } } } });
  tool('visit', () => {
    const before = [localStorage.seen ?? null, document.cookie];
    document.cookie = localStorage.seen = 'seen=1';
    return before;
  });
  tool('unlock', () => void fetch('/signal/unlock').then(() => wait(400)).then(() => tool('late', () => 'late')));
  tool('typed', ({ value }) => value, { outputSchema: { type: 'object', required: ['total'] } });
  tool('leave', () => { location = '/next'; });
  tool('popup', () => void open('/next'));`;

const echo = (value, more) => call('echo', { value }, more);
const envelope = (text, more) => ({ content: [{ type: 'text', text }], ...more });
const earlier = (name, args) => ({ role: 'model', type: 'functioncall', name, arguments: args });

test('cases that pass', async (t) => {
  const { me, site, url } = await stage(t, TOOLS, '<iframe src="/frame"></iframe>');
  site.routes['/frame'] = page(`tool('framed', () => 'framed');`);
  site.routes['/next'] = page(`tool('there', () => 'there');`);
  const visit = [call('visit', null, { result: [null, ''] })];
  const file = suite(me, {
    results: [
      echo('{"a":[1],"b":2}', { result: { a: [{ $gte: 1 }] } }),
      echo(envelope('hi'), { result: 'hi' }),
      call('echo', {}, { result: 'Success' }),
      echo(null, { result: null }),
      call('typed', { value: { total: 1 } }),
    ],
    groups: [
      { unordered: [call('add', { n: 1 }), { ordered: [call('add', { n: 2 }, { result: 3 })] }] },
      call('throws', {}, { optional: true }),
    ],
    samples: [call('order', { count: { $gt: 10 }, name: { $pattern: '(?i)Ada.*L' } })],
    errors: [
      call('throws', {}, { result: { error: { $contains: 'no seats' } } }),
      echo({ success: false }, { result: { success: false } }),
      echo('Error: sold out', { result: { $contains: 'sold out' } }),
      call('add', { n: 10 }, { result: { error: { $any: true } } }),
      call('add', {}, { result: { error: { $any: true } } }),
      call('typed', { value: { error: 'closed' } }, { result: { error: 'closed' } }),
    ],
    history: {
      messages: [earlier('add', { n: '4' }), earlier('throws', {})],
      expectedCall: [call('add', { n: 1 }, { result: 5 })],
    },
    late: [
      call('framed'),
      call('unlock'),
      call('late'),
      call('leave'),
      call('there', {}, { result: 'there' }),
    ],
    popup: [call('popup'), call('there')],
    fresh: visit,
    'fresh again': visit,
    'fresh once more': visit,
  });
  const report = await me.json('test', url, file, '--jobs', '2', ...PATIENT);
  const cases = casesOf(report);
  assert.deepEqual(
    Object.values(cases).flatMap(({ reason }) => reason ?? []),
    [],
  );
  assert.deepEqual([report.code, report.passed], [0, 10]);
  const { day, ...input } = cases.samples.steps[0].input;
  assert.deepEqual(input, { count: 15, name: 'Ada L', size: 'S' });
  assert.ok(new Date(day) > new Date(), day);
  assert.match(cases.history.steps[1].notes[0], /earlier call failed: .*no seats/);
});

test('cases that fail or are skipped say why', async (t) => {
  const { me, url } = await stage(t, TOOLS);
  const expected = {
    result: [[echo({ a: 1 }, { result: { a: 2 } }), echo(1)], /^echo: result\.a: expected 2, got 1$/],
    thrown: [[call('throws')], /reported a failure: ".*no seats"/],
    'thrown, and any result': [[call('throws', {}, { result: { $type: 'object' } })], /no seats/],
    'error beside data': [[echo({ success: false, a: 1 }, { result: { a: 1 } })], /reported a failure/],
    'error text': [[echo('Error: sold out', { result: { $type: 'string' } })], /sold out/],
    isError: [[echo(envelope('declined', { isError: true }))], /failure: "declined"/],
    'no error': [[echo(1, { result: { error: { $any: true } } })], /expected an object, got 1/],
    missing: [
      [call('ecko', {}, { result: { error: { $any: true } } })],
      /no tool "ecko". Did you mean echo\?/,
    ],
    misfit: [
      [call('typed', { value: { sum: 1 } }, { result: { sum: 1 } })],
      /does not fit the tool's outputSchema: total/,
    ],
    runaway: [
      [echo(`${'a'.repeat(60)}!`, { result: { $pattern: '^(a|a)+$' } })],
      /in the time allowed \(simplify the pattern\)/,
    ],
    literal: [[call('add', { n: 10 })], /^add: invalid: n/],
    impossible: [[call('add', { n: { $gt: 9 } })], /no input fits both .* n: found no value/],
  };
  const failing = Object.fromEntries(Object.entries(expected).map(([name, [calls]]) => [name, calls]));
  const skipped = { none: { expectedCall: null }, optional: [echo(1, { optional: true })] };
  const files = [suite(me, failing), suite(me, skipped, 'more.json')];
  const report = await me.json('test', url, ...files);
  assert.deepEqual([report.code, report.passed, report.failed, report.skipped], [1, 0, 12, 2]);
  const cases = casesOf(report);
  for (const [name, [, reason]] of Object.entries(expected)) assert.match(cases[name].reason, reason);
  assert.deepEqual(
    cases.result.steps.map(({ status }) => status),
    ['failed', 'skipped'],
  );
  assert.match(cases.none.reason, /expects no call/);
  assert.match(cases.optional.reason, /all optional/);
});

test('cases run side by side', async (t) => {
  const { me, site, url } = await stage(t, `tool('hold', ({ id }) => fetch('/hold/' + id).then(() => id));`);
  const file = suite(me, { a: [call('hold', { id: 'a' })], b: [call('hold', { id: 'b' })] });
  const running = me.json('test', url, file, '--jobs', '2', ...PATIENT);
  for (const path of ['/hold/b', '/hold/a']) await site.release(path);
  assert.deepEqual(Object.keys(casesOf(await running)), ['a', 'b']);
  assert.equal((await running).passed, 2);
});
