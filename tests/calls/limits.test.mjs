// Past a limit comes a clear refusal, and the host carries on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { capMemory, MIB } from '../lib/memory.mjs';
import { assertDone, assertEnded, PING, patient, stage } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const TOOLS = page(`${PING}
  tool('repeat', ({ text, times }) => text.repeat(times));
  tool('wrapped', ({ text, times }) => ({ list: [text.repeat(times)] }));
  tool('throws', ({ text, times }) => { throw new Error(text.repeat(times)); });
  tool('alerts', ({ text, times }) => alert(text.repeat(times)));
  let runs = 0;
  tool('measure', (input) => { runs++; return JSON.stringify(input).length; });
  tool('runs', () => runs);
  let waiting = 0;
  const opened = fetch('/hold/gate').then(() => 'through');
  tool('queue', () => { if (++waiting === 1024) fetch('/signal/full'); return opened; });`);
const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);
const ofSize = (bytes) => ({ a: 'x'.repeat(bytes - '{"a":""}'.length) });
const SLOW = { timeout: 600_000 };

function assertRefused(result, outcome, message) {
  assert.equal(outcomeOf(result), outcome, textOf(result).slice(0, 500));
  assert.match(textOf(result), message);
}

async function connect(t, ...flags) {
  const site = await serve(t, { '/': TOOLS });
  const session = await user(t).mcp(patient(...flags));
  await session.use('open', { url: site.url() }, SLOW);
  return { site, ...session };
}

test('an oversized result is stopped in the page', async (t) => {
  const { call, pid } = await connect(t);
  capMemory(pid, 32);
  const cases = [
    ['repeat', 'x', 64 * MIB],
    ['wrapped', 'x', 65 * MIB],
    ['repeat', '日', 22 * MIB],
    ['repeat', '\0', 11 * MIB],
  ];
  for (const [name, text, times] of cases) {
    assertRefused(await call(name, { text, times }, SLOW), 'failed', /did finish.*64 MiB/);
  }
  assertRefused(await call('throws', { text: 'x', times: 100 * MIB }, SLOW), 'failed', /xxx/);
  assert.equal(outcomeOf(await call('alerts', { text: 'x', times: 50 * MIB }, SLOW)), 'done');
  assert.equal(textOf(await call('ping')), 'pong');
});

test('over MCP', async (t) => {
  const { site, call, use, pid } = await connect(t);
  capMemory(pid, 256);

  await t.test('input size and depth', async () => {
    assert.equal(textOf(await call('measure', ofSize(8 * MIB), SLOW)), `${8 * MIB}`);
    assert.equal(outcomeOf(await call('measure', nested(64))), 'done');
    assertRefused(await call('measure', ofSize(8 * MIB + 1), SLOW), 'invalid', /8 MiB/);
    // A request far past the limit is not even read, so its refusal is the protocol's.
    await assert.rejects(call('measure', ofSize(40 * MIB), SLOW), /8 MiB/);
    for (const depth of [65, 1000])
      assertRefused(await call('measure', nested(depth)), 'invalid', /64 levels/);
    assert.equal(textOf(await call('runs')), '2');
  });

  await t.test('calls in flight', async () => {
    const calls = Array.from({ length: 1024 }, () => call('queue', {}, SLOW));
    await site.requested('/signal/full');
    assertRefused(await call('ping'), 'invalid', /1024 calls/);
    await site.release('/hold/gate');
    assert.deepEqual(new Set((await Promise.all(calls)).map(textOf)), new Set(['through']));
  });

  await t.test('kept results, by number', async () => {
    const ids = [];
    for (let n = 0; n < 300; n++) ids.push((await call('ping'))._meta['toolpage/call']);
    assert.match(textOf(await use('result', { call: ids[0] })), /last 256/);
    assert.equal(textOf(await use('result', { call: ids.at(-200) })), 'pong');
  });

  await t.test('kept results, by size', async () => {
    const ids = [];
    for (let n = 0; n < 32; n++)
      ids.push((await call('repeat', { text: 'x', times: 8 * MIB }, SLOW))._meta['toolpage/call']);
    assert.match(textOf(await use('result', { call: ids[0], offset: 1 })), /kept/);
    assert.equal(outcomeOf(await use('result', { call: ids.at(-10), offset: 1 })), 'done');
  });
});

test('from a shell', async (t) => {
  const { me, scene } = await stage(t);

  await scene('a result of the largest size is printed whole', TOOLS, async ({ tab }) => {
    const times = 64 * MIB - 2;
    const reply = await tab.call('repeat', '--input', JSON.stringify({ text: 'x', times }));
    assertEnded(reply, 'done');
    assert.ok(reply.value === 'x'.repeat(times));
  });

  await scene('input size and depth', TOOLS, async ({ tab }) => {
    async function measure(input) {
      const args = ['call', tab.handle, 'measure', '--input', '-', '--json', ...patient()];
      const { code, stdout } = await me.start(args, { stdin: JSON.stringify(input) }).ended;
      return { code, ...JSON.parse(stdout) };
    }
    assertDone(await measure(ofSize(8 * MIB)), 8 * MIB);
    for (const bytes of [8 * MIB + 1, 40 * MIB])
      assertEnded(await measure(ofSize(bytes)), 'invalid', /8 MiB/);
    for (const depth of [65, 1000]) assertEnded(await measure(nested(depth)), 'invalid', /64 levels/);
    assertDone(await tab.call('runs'), 1);
  });
});

test('open pages', async (t) => {
  const site = await serve(t, { '/': page(PING) });
  const { use } = await user(t).mcp(patient());
  const open = (path) => use('open', { url: site.url(path) }, SLOW);
  await open('/');
  // Pages that are still opening count, and cost less than loaded ones.
  const opening = Array.from({ length: 100 }, (_, n) => open(`/hold/x?${n}`));
  const refusal = await Promise.race(opening);
  assert.ok(refusal.isError);
  assert.match(textOf(refusal), /100 pages.*Close one/);
  assert.equal(textOf(await use('call', { tool: 'ping', page: '@1' }, SLOW)), 'pong');
});
