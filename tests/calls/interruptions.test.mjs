// Tools that do not end by themselves: deadlines, loops, cancellation and Ctrl-C.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, processesOf } from '../lib/processes.mjs';
import { assertDone, assertEnded, form, OTHER, PING, patient, stage } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { outcomeOf, PLATFORM, textOf, user } from '../lib/toolpage.mjs';

// The requests are synchronous, so that they get out even though the page then sticks or closes.
const TOOLS = page(
  `${PING}
  const report = (what) => { const request = new XMLHttpRequest(); request.open('GET', '/signal/' + what, false); request.send(); };
  const events = [];
  for (const type of ['toolactivated', 'toolcancel']) {
    document.modelContext.addEventListener(type, ({ toolName }) => toolName === 'events' || events.push(type + ' ' + toolName));
  }
  tool('events', () => events.splice(0));
  tool('hang', (input, { signal }) => new Promise(() => { signal.onabort = () => report('aborted'); report('running'); }));
  tool('loop', () => { report('running'); for (;;); });
  tool('loop_later', async () => { await wait(1); report('running'); for (;;); });
  tool('loop_of_promises', async () => { report('running'); for (;;) await null; });
  tool('loop_on_abort', (input, { signal }) => new Promise(() => { signal.onabort = () => { for (;;); }; report('running'); }));
  tool('loop_of_requests', (input, { signal }) => { while (!signal.aborted) report('running'); for (;;); });
  tool('leave_a_loop', () => { fetch('/hold/loop').then(() => { report('running'); for (;;); }); });
  tool('held', async ({ n }) => (await fetch('/hold/' + n)).text());
  const gate = [];
  tool('gather', ({ n, of }) => new Promise((resolve) => { if (gate.push(() => resolve(n)) === of) gate.reverse().forEach((open) => open()); }));
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    const { value } = event.target.q;
    event.respondWith(value === 'hang' ? new Promise(() => report('running')) : value);
  };`,
  form('send'),
);
const SOON = ['--timeout', '3'];

test('a deadline', async (t) => {
  const { scene, bystander } = await stage(t);

  await scene('ends a tool that never resolves, and aborts its signal', TOOLS, async ({ site, tab }) => {
    assertEnded(await tab.call('hang', ...SOON), 'unknown', /--timeout/);
    await site.requested('/signal/aborted');
    assertDone(await tab.call('events'), ['toolactivated hang', 'toolcancel hang']);
    assert.equal(site.count('/signal/running'), 1);
  });

  await scene('frees a form whose answer never comes', TOOLS, async ({ tab }) => {
    assertEnded(await tab.call('send', 'q=hang', ...SOON), 'unknown');
    assertDone(await tab.call('send', 'q=next'), 'next');
    assertDone(await tab.call('events'), ['toolactivated send', 'toolcancel send', 'toolactivated send']);
  });

  for (const name of ['loop', 'loop_later', 'loop_of_promises', 'loop_on_abort']) {
    await scene(`stops ${name}, while other calls and pages carry on`, TOOLS, async ({ site, tab }) => {
      const innocent = tab.call('held', 'n=1');
      await site.requested('/hold/1');
      const stuck = tab.call(name, ...SOON);
      await site.requested('/signal/running');
      assertDone(await bystander.call('ping'), 'pong');
      assertEnded(await stuck, 'unknown');
      await site.release('/hold/1', 'unharmed');
      assertDone(await innocent, 'unharmed');
      assertDone(await tab.call('ping'), 'pong');
    });
  }

  await scene(
    'stops a loop in a cross-site frame',
    {
      '/': page(
        `${PING} document.querySelector('iframe').src = ${OTHER} + '/frame'`,
        '<iframe allow="tools"></iframe>',
      ),
      '/frame': TOOLS,
    },
    async ({ tab }) => {
      const named = (own) =>
        eventually(async () => (await tab.names()).find((name) => name.startsWith(`${own}~`)));
      assertEnded(await tab.call(await named('loop'), ...SOON), 'unknown');
      assertDone(await tab.call(await named('ping')), 'pong');
    },
  );

  await scene(
    'frees a page that was stuck before the call, and the call runs at most once',
    TOOLS,
    async ({ site, tab }) => {
      await tab.call('leave_a_loop', '--wait', '0');
      await site.release('/hold/loop');
      await site.requested('/signal/running');
      const { outcome } = await tab.call('ping', ...SOON);
      const { value } = await tab.call('events');
      const runs = value.filter((event) => event === 'toolactivated ping').length;
      assert.ok(runs <= (outcome === 'invalid' ? 0 : 1), `${outcome}, after ${runs} runs`);
    },
  );
});

test('over MCP', async (t) => {
  const site = await serve(t, { '/': TOOLS });
  const { call, client, use } = await user(t).mcp(patient(site.url()));
  const errors = [];
  client.onerror = (error) => errors.push(error.message);
  async function cancel(name, input) {
    const controller = new AbortController();
    const runs = site.count('/signal/running');
    const pending = call(name, input, { signal: controller.signal });
    await site.requested('/signal/running', runs + 1);
    controller.abort();
    await assert.rejects(pending);
  }

  await t.test("cancelling aborts the tool's signal", async () => {
    await cancel('hang');
    await site.requested('/signal/aborted');
    assert.deepEqual(JSON.parse(textOf(await call('events'))), ['toolactivated hang', 'toolcancel hang']);
  });

  await t.test('cancelling frees a form', async () => {
    await cancel('send', { q: 'hang' });
    assert.equal(textOf(await call('send', { q: 'next' })), 'next');
  });

  await t.test('calls overlap, and each gets its own answer', async () => {
    const numbers = Array.from({ length: 50 }, (_, n) => n);
    const results = await Promise.all(numbers.map((n) => call('gather', { n, of: numbers.length })));
    assert.deepEqual(results.map(textOf), numbers.map(String));
  });

  await t.test('a long call reports rising progress', async () => {
    const seen = [];
    const onprogress = ({ progress }) => seen.push(progress) === 2 && site.release('/hold/long', 'at last');
    const result = await call('held', { n: 'long' }, { onprogress });
    assert.deepEqual([outcomeOf(result), textOf(result)], ['done', 'at last']);
    assert.ok(seen[1] > seen[0]);
  });

  // The client reports any answer to a cancelled request, and any progress that it did not ask for.
  assert.deepEqual(errors, []);

  // Firefox takes the abort during a synchronous request, so the second of these sticks only after it.
  for (const name of ['loop', 'loop_of_requests']) {
    await t.test(`cancelling stops ${name} or, where the browser cannot, closes its page`, async () => {
      await cancel(name);
      const after = textOf(await call('ping'));
      assert.match(after, PLATFORM === 'firefox' ? /stuck in a script/ : /^pong$/);
      if (PLATFORM === 'firefox') await use('open', { url: site.url() });
    });
  }
});

test("Ctrl-C aborts the tool's signal, and the outcome is unknown", async (t) => {
  async function interrupt(me, site, target) {
    const { child, ended } = me.start(['call', target, 'hang', '--json', ...patient()], { detached: true });
    await site.requested('/signal/running');
    // A terminal signals the whole process group.
    process.kill(-child.pid, 'SIGINT');
    // A parent such as npx passes it on too. Two of one kind could merge on their way.
    child.kill('SIGTERM');
    const { code, stdout } = await ended;
    assertEnded({ code, ...JSON.parse(stdout) }, 'unknown', /cancelled/);
    await site.requested('/signal/aborted');
  }

  await t.test('in a one-shot call, which leaves no process', async (t) => {
    const [me, site] = [user(t), await serve(t, { '/': TOOLS })];
    await interrupt(me, site, site.url());
    await eventually(() => processesOf(me).length === 0);
  });

  const { me, scene } = await stage(t);
  await scene('on a handle, which stays open', TOOLS, async ({ site, tab }) => {
    await interrupt(me, site, tab.handle);
    assertDone(await tab.call('ping'), 'pong');
  });

  await scene('a caller that is killed also aborts it', TOOLS, async ({ site, tab }) => {
    const { child } = me.start(['call', tab.handle, 'hang', ...patient()]);
    await site.requested('/signal/running');
    child.kill('SIGKILL');
    await site.requested('/signal/aborted');
  });
});
