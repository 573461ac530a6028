// A call whose page goes away is unknown without waiting for its deadline, and the next open works.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { browsersOf, eventually, processesOf, renderersOf } from '../lib/processes.mjs';
import { assertDone, assertEnded, form, OTHER, PING, patient, stage } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const TOOLS = page(
  `${PING} tool('hang', () => fetch('/hold/running'));`,
  form('send', 'method="post" action="/hold/running"'),
);
const VICTIMS = { renderer: renderersOf, browser: browsersOf };

function kill(processes) {
  assert.ok(processes.length > 0);
  for (const { pid } of processes) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

for (const [victim, find] of Object.entries(VICTIMS)) {
  test(`the ${victim} is killed`, async (t) => {
    await t.test('under an MCP server', async (t) => {
      const [me, site] = [user(t), await serve(t, { '/': TOOLS })];
      const { call, use } = await me.mcp(patient());
      for (const [index, name] of ['hang', 'send'].entries()) {
        assert.ok(!(await use('open', { url: site.url() })).isError);
        assert.equal(textOf(await call('ping')), 'pong');
        const pending = call(name);
        await site.requested('/hold/running', index + 1);
        kill(find(me));
        assert.equal(outcomeOf(await pending), 'unknown');
        const next = await call('ping');
        assert.ok(next.isError);
        assert.match(textOf(next), /open/i);
      }
      assert.equal(site.count('/hold/running'), 2);
    });

    await t.test('under the background host', async (t) => {
      const [me, site] = [user(t), await serve(t, { '/': TOOLS })];
      const first = await me.open(site.url(), ...patient());
      const pending = first.call(...patient('hang'));
      await site.requested('/hold/running');
      kill(find(me));
      assertEnded(await pending, 'unknown');
      const second = await me.open(site.url(), ...patient());
      assertDone(await second.call('ping'), 'pong');
      assertEnded(await first.call('ping'), 'invalid', /open/i);
    });

    await t.test('under a one-shot call, which leaves no process', async (t) => {
      const [me, site] = [user(t), await serve(t, { '/': TOOLS })];
      const pending = me.json('call', site.url(), ...patient('hang'));
      await site.requested('/hold/running');
      kill(find(me));
      assertEnded(await pending, 'unknown');
      await eventually(() => processesOf(me).length === 0);
    });
  });
}

test('one page goes, and the others carry on', async (t) => {
  const { me, scene, bystander } = await stage(t);

  await scene('closed during a call', TOOLS, async ({ site, tab }) => {
    const pending = tab.call('hang');
    await site.requested('/hold/running');
    await me.run('close', tab.handle);
    assertEnded(await pending, 'unknown', /closed/);
  });

  await scene(
    "a cross-site frame's renderer is killed",
    {
      '/': page(
        `${PING} tool('embed', () => { document.querySelector('iframe').src = ${OTHER} + '/frame'; })`,
        '<iframe allow="tools"></iframe>',
      ),
      '/frame': TOOLS,
    },
    async ({ site, tab }) => {
      const before = new Set(renderersOf(me).map(({ pid }) => pid));
      await tab.call('embed');
      const pending = tab.call(
        await eventually(async () => (await tab.names()).find((name) => name.startsWith('hang~'))),
      );
      await site.requested('/hold/running');
      kill(renderersOf(me).filter(({ pid }) => !before.has(pid)));
      assertEnded(await pending, 'unknown');
      assert.deepEqual(await tab.names(), ['embed', 'ping']);
      assertDone(await tab.call('ping'), 'pong');
    },
  );

  assertDone(await bystander.call('ping'), 'pong');
});
