// Pages with very many tools, or very large ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { capMemory } from '../lib/memory.mjs';
import { eventually } from '../lib/processes.mjs';
import { assertDone, namesOf, notesOf, PING, patient, stage } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { textOf, user } from '../lib/toolpage.mjs';

const many = (count, extra = '{}') =>
  `Promise.all(Array.from({ length: ${count} }, (_, n) => tool('t' + n, () => 'ran ' + n, ${extra})))`;

test('a burst of 1,000 registrations', async (t) => {
  const site = await serve(t, { '/': page(`tool('burst', () => ${many(1000)}.then(() => 'ok'))`) });
  const { client, call, use } = await user(t).mcp(patient(site.url()));
  let notifications = 0;
  await client.listTools();
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    notifications += 1;
  });
  const SMALL = 20_000;
  assert.ok(textOf(await call('burst')).length < SMALL);

  await t.test('can be read in small parts that miss no tool', async () => {
    const seen = new Set();
    let offset = '0';
    while (offset) {
      const text = textOf(await use('tools', { offset: Number(offset) }));
      assert.ok(text.length < SMALL);
      for (const [name] of text.matchAll(/^t\d+/gm)) seen.add(name);
      offset = text.match(/offset (\d+)/)?.[1];
    }
    assert.equal(seen.size, 1000);
    assert.match(textOf(await use('tools', { match: 't999' })), /^t999/m);
    assert.equal(textOf(await call('t999')), 'ran 999');
  });

  await t.test('makes a few notifications', async () => {
    await eventually(() => notifications > 0);
    await client.listTools();
    assert.ok(notifications <= 10, `${notifications} notifications`);
  });
});

test('past a limit, tools are left out with a note and the rest work', async (t) => {
  const { scene } = await stage(t);
  const sized = (bytes) => `'x'.repeat(${bytes})`;

  await scene(
    'description and schema size',
    page(`tool('fits', () => 1, { description: ${sized(64 * 1024)}, inputSchema: { description: ${sized(1_000_000)} } });
      tool('wordy', () => 1, { description: ${sized(64 * 1024 + 1)} });
      tool('vast', () => 1, { inputSchema: { description: ${sized(2 ** 20)} } });`),
    async ({ tab }) => {
      assert.deepEqual(namesOf(tab.opened.tools), ['fits']);
      assert.match(notesOf(tab.opened), /wordy.*64 KiB/);
      assert.match(notesOf(tab.opened), /vast.*1 MiB/);
      assertDone(await tab.call('fits'), 1);
      assert.match(notesOf(await tab.call('wordy', '--wait', '0')), /wordy.*64 KiB/);
    },
  );

  await scene(
    'an oversized tool does not use up the room of later ones',
    page(`tool('wordy', () => 1, { description: ${sized(16 * 2 ** 20 - 300)} }); ${PING}`),
    ({ tab }) => assert.deepEqual(namesOf(tab.opened.tools), ['ping']),
  );

  await scene(
    'all definitions together',
    page(`${PING} ${many(300, `{ description: ${sized(60_000)} }`)}`),
    async ({ tab }) => {
      await eventually(async () => /16 MiB/.test(notesOf(await tab.list())));
      assertDone(await tab.call('ping'), 'pong');
    },
  );

  await scene('the number of tools', page(`${PING} ${many(5010)}`), async ({ tab }) => {
    await eventually(async () => /11 tools.*5000/.test(notesOf(await tab.list())));
    assert.equal((await tab.names()).length, 5000);
    assertDone(await tab.call('ping'), 'pong');
  });

  await scene(
    'a schema that is too deep, or whose references explode, is not checked',
    page(`let deep = {}; for (let i = 0; i < 200; i++) deep = { properties: { a: deep } };
      const $defs = { d40: {} };
      for (let i = 0; i < 40; i++) $defs['d' + i] = { allOf: Array(2).fill({ $ref: '#/$defs/d' + (i + 1) }) };
      tool('deep', () => 1, { inputSchema: deep }); tool('bomb', () => 1, { inputSchema: { $defs, $ref: '#/$defs/d0' } });`),
    async ({ tab }) => {
      for (const name of ['deep', 'bomb']) {
        assert.ok(notesOf(tab.opened).includes(name));
        assertDone(await tab.call(name), 1);
      }
    },
  );
});

test('a page that floods neither starves the host nor grows it', async (t) => {
  const site = await serve(t, {
    '/quiet': page(PING),
    '/': page(`${PING}
      const floods = {
        console: (n) => { for (let i = 0; i < 20; i++) console.log(n + 'x'.repeat(100_000)); },
        errors: (n) => { for (let i = 0; i < 20; i++) reportError(new Error(n + 'x'.repeat(100_000))); },
        requests: (n) => Promise.all(Array.from({ length: 20 }, () => fetch('data:,' + n + 'x'.repeat(100_000)))),
        addresses: (n) => history.replaceState(null, '', '?' + n + 'x'.repeat(100_000)),
        async registrations(n) {
          const controller = new AbortController();
          const add = (_, i) => tool('t' + n + '_' + i, () => 1, { description: 'x'.repeat(60_000) }, { signal: controller.signal });
          await Promise.all(Array.from({ length: 30 }, add));
          await wait(60);
          controller.abort();
        },
      };
      tool('flood', async ({ kind }) => { for (let n = 0; n < 60; n++) { await floods[kind](n); await wait(0); } return 'over'; });`),
  });
  const { use, pid } = await user(t).mcp(patient());
  await use('open', { url: site.url('/quiet') });
  await use('open', { url: site.url() });
  // Most of these floods come to over 100 MiB.
  capMemory(pid, 64);
  for (const kind of ['console', 'errors', 'requests', 'addresses', 'registrations']) {
    await t.test(kind, async () => {
      let flooding = true;
      const flood = use('call', { page: '@2', tool: 'flood', input: { kind } }, { timeout: 600_000 }).finally(
        () => {
          flooding = false;
        },
      );
      const pings = (async () => {
        while (flooding) assert.match(textOf(await use('call', { page: '@1', tool: 'ping' })), /^pong/);
      })();
      const [result] = await Promise.all([flood, pings]);
      assert.match(textOf(result), /^over/);
      assert.ok(textOf(result).length < 100_000);
    });
  }
});
