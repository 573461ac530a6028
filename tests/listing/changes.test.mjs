// The list follows the page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../lib/processes.mjs';
import { assertDone, assertEnded, form, namesOf, OTHER, PING, patient, stage } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const REPLACEABLE = `const controllers = {};
  const drop = (name) => controllers[name]?.abort();
  const put = (name, execute, extra) => {
    drop(name);
    controllers[name] = new AbortController();
    return tool(name, execute, extra, { signal: controllers[name].signal }).catch(() => {});
  };
  const taking = (type) => ({ inputSchema: { type: 'object', properties: { x: { type } }, required: ['x'] } });`;
const becomes = (tab, names) => eventually(async () => `${await tab.names()}` === `${names}`);

test('registrations', async (t) => {
  const { scene } = await stage(t);

  const late = {
    'a timer': "wait(1500).then(() => tool('late', () => 1))",
    'a request': "fetch('/signal/config').then(() => tool('late', () => 1))",
    'the load event': "onload = () => requestIdleCallback(() => tool('late', () => 1))",
    'a worker':
      "new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(1), 200)']))).onmessage = () => tool('late', () => 1)",
  };
  for (const [name, script] of Object.entries(late)) {
    await scene(`open waits for a tool that comes after ${name}`, page(script), ({ tab }) =>
      assert.deepEqual(namesOf(tab.opened.tools), ['late']),
    );
  }

  await scene(
    'a call waits for a tool that is still to come',
    page(`${PING} wait(1500).then(() => tool('late', () => 1))`),
    async ({ tab }) => assertDone(await tab.call('late'), 1),
  );

  await scene(
    'changes that the page makes by itself',
    page(`${REPLACEABLE} put('a', () => 1);
      (async () => {
        await fetch('/hold/add'); put('b', () => 2);
        await fetch('/hold/remove'); drop('a');
        await fetch('/hold/form'); document.body.innerHTML = \`${form('c')}\`;
        await fetch('/hold/rename'); document.forms[0].setAttribute('toolname', 'd');
        await fetch('/hold/clear'); document.body.innerHTML = '';
      })();`),
    async ({ site, tab }) => {
      const steps = { add: ['a', 'b'], remove: ['b'], form: ['b', 'c'], rename: ['b', 'd'], clear: ['b'] };
      for (const [step, names] of Object.entries(steps)) {
        await site.release(`/hold/${step}`);
        await eventually(async () => `${await tab.names('--wait', '0')}` === `${names}`);
      }
      assertEnded(await tab.call('a', '--wait', '0'), 'invalid', /no tool/);
    },
  );

  await scene(
    'a name registered again has its new schema and code',
    page(
      `${REPLACEABLE} put('set', () => 'old', taking('string')); tool('swap', () => { put('set', () => 'new', taking('integer')); });`,
    ),
    async ({ tab }) => {
      const { tools } = await tab.call('swap');
      assert.equal(tools[0].inputSchema.properties.x.type, 'integer');
      assertEnded(await tab.call('set', 'x=seven'), 'invalid');
      assertDone(await tab.call('set', 'x=7'), 'new');
    },
  );

  await scene(
    'a refused duplicate does not replace the first',
    page(
      "tool('one', () => 'first'); tool('one', () => 'second', { description: 'Other.' }).catch(() => {});",
    ),
    async ({ tab }) => {
      assert.equal(tab.opened.tools[0].description, 'Test tool.');
      assertDone(await tab.call('one'), 'first');
    },
  );

  await scene(
    'a tool that unregisters itself delivers its result',
    page(
      `${PING} ${REPLACEABLE} put('once', async (input, { signal }) => { drop('once'); await wait(100); return { aborted: signal.aborted }; });`,
    ),
    async ({ tab }) => {
      const reply = await tab.call('once');
      assertDone(reply, { aborted: false });
      assert.deepEqual(namesOf(reply.tools), ['ping']);
    },
  );

  await scene(
    'close and long names stay apart',
    page(
      "for (const name of ['cart.add', 'cart_add', 'Cart_add', '__proto__', 'n'.repeat(128)]) tool(name, () => name);",
    ),
    async ({ tab }) => {
      assert.equal(tab.opened.tools.length, 5);
      for (const { name } of tab.opened.tools) assertDone(await tab.call(name), name);
    },
  );

  await scene(
    'a broken schema spoils no tool',
    page(`tool('a', () => 1, { inputSchema: { type: 'banana' } }); tool('b', () => 1, { inputSchema: { properties: 7, required: 'x' } });
      tool('c', () => 1, { description: 'half \\ud83d', inputSchema: { type: 'object', description: 'año' } });`),
    async ({ tab }) => {
      assert.equal(tab.opened.tools[2].inputSchema.description, 'año');
      for (const name of ['a', 'b', 'c']) assertDone(await tab.call(name), 1);
    },
  );
});

test('movements', async (t) => {
  const { scene, open } = await stage(t);
  const MOVES = `tool('back', () => history.back()); tool('forward', () => history.forward());
    tool('go', ({ to }) => { location.href = to; });`;

  await scene(
    'a route change',
    page(`${REPLACEABLE} const render = () => { drop('list'); drop('item'); put(location.search ? 'item' : 'list', () => 1); };
      tool('show', () => { history.pushState(null, '', '?item'); setTimeout(render); });
      tool('back', () => history.back()); onpopstate = render; render();`),
    async ({ site, tab }) => {
      const shown = await tab.call('show');
      assert.deepEqual([shown.url, namesOf(shown.tools)], [site.url('/?item'), ['back', 'item', 'show']]);
      const back = await tab.call('back');
      assert.deepEqual([back.url, namesOf(back.tools)], [site.url(), ['back', 'list', 'show']]);
    },
  );

  await scene(
    'back and forward, with the tools of frames',
    {
      '/': page(`${MOVES} tool('home', () => 1)`, 'Home<iframe src="/frame"></iframe>'),
      '/frame': page(PING),
      '/two': page(`${MOVES} tool('two', () => 2)`, 'Two'),
    },
    async ({ site, tab }) => {
      const home = await tab.names();
      await tab.call('go', 'to=/two');
      for (let round = 0; round < 2; round++) {
        const back = await tab.call('back');
        assertDone(back, 'Home');
        assert.deepEqual([back.url, namesOf(back.tools)], [site.url(), home]);
        assertDone(await tab.call(home.at(-1)), 'pong');
        assertDone(await tab.call('forward'), 'Two');
        assertDone(await tab.call('two'), 2);
      }
    },
  );

  await scene(
    'a navigation that the page starts',
    {
      '/': page(`${PING} fetch('/hold/leave').then(() => { location.href = '/two'; })`),
      '/two': page("tool('two', () => 2)"),
    },
    async ({ site, tab }) => {
      await site.release('/hold/leave');
      await becomes(tab, ['two']);
      assert.equal((await tab.list()).url, site.url('/two'));
    },
  );

  await scene(
    'a move to another origin makes one call invalid',
    {
      '/': page(`${PING} fetch('/hold/leave').then(() => { location.href = ${OTHER} + '/two'; })`),
      '/two': page(
        "tool('ping', () => fetch('/signal/ran').then(() => 'other')).then(() => fetch('/signal/there'))",
      ),
    },
    async ({ site, tab }) => {
      await site.release('/hold/leave');
      await site.requested('/signal/there');
      const reply = await tab.call('ping');
      assertEnded(reply, 'invalid', /moved/);
      assert.equal(reply.url, `${site.otherOrigin}/two`);
      assert.equal(site.count('/signal/ran'), 0);
      assertDone(await tab.call('ping'), 'other');
    },
  );

  await scene(
    'a tab behind another is not throttled',
    page(
      "tool('state', async () => { for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame); return document.visibilityState; })",
    ),
    async ({ site, tab }) => {
      await open(site.url());
      assertDone(await tab.call('state'), 'visible');
    },
  );
});

test('a call never runs a definition other than the one that checked its input', async (t) => {
  const site = await serve(t, {
    '/': page(`${REPLACEABLE} let turn = 0; const runs = []; tool('runs', () => runs);
      const flip = () => { const type = turn++ % 2 ? 'string' : 'number'; put('set', ({ x }) => { runs.push([type, x]); return x; }, taking(type)); };
      flip(); tool('flip', flip); tool('start', () => { setInterval(flip, 7); });`),
  });
  const { call } = await user(t).mcp([site.url(), '--wait', '20']);
  const done = [];
  await call('start');
  for (let n = 0; n < 100; n++) {
    const inputs = [n, `text ${n}`];
    const [, ...results] = await Promise.all([call('flip'), ...inputs.map((x) => call('set', { x }))]);
    for (const [index, result] of results.entries()) {
      assert.match(outcomeOf(result), /^(done|invalid)$/, textOf(result));
      if (outcomeOf(result) === 'done') done.push(inputs[index]);
    }
  }
  const runs = JSON.parse((await call('runs')).content[0].text);
  assert.ok(done.length > 0);
  assert.deepEqual(
    runs.filter(([type, x]) => typeof x !== type),
    [],
  );
  assert.deepEqual(runs.map(([, x]) => x).sort(), done.sort());
});

test('over MCP a change is mentioned once, by the next reply', async (t) => {
  const site = await serve(t, { '/': page(`${PING} fetch('/hold/add').then(() => tool('fresh', () => 1))`) });
  const { call, use } = await user(t).mcp(patient());
  await use('open', { url: site.url() });
  await site.release('/hold/add');
  await eventually(async () => textOf(await call('ping')).includes('fresh'));
  assert.equal(textOf(await call('ping')), 'pong');
});
