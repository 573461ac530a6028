import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import test from 'node:test';
import { page } from '../lib/site.mjs';
import { namesOf, stageOpen } from '../lib/stage.mjs';

// A listing that waited for the cap would never come, so its arrival shows that events ended the wait.
const A_DAY = ['--wait', '86400', '--timeout', '86400'];
const GIVE_UP = { timeout: 120_000 };

const EARLY = `tool('early', () => 1);`;
// The page says when it has been quiet for longer than a hasty host would wait.
const LULL = `wait(700).then(() => fetch('/signal/lull'));`;

async function serveSockets(t) {
  const server = http.createServer().on('upgrade', ({ headers }, socket) => {
    const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash('sha1').update(key).digest('base64');
    socket.on('error', () => {});
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    t.after(() => socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `ws://127.0.0.1:${server.address().port}/`;
}

test('a listing', async (t) => {
  // The first page keeps one browser up for all the others.
  const { me, site } = await stageOpen(t, EARLY);
  const stream = (type) => (_, response) =>
    response.writeHead(200, { 'content-type': type }).write('data: 1\n\n');
  Object.assign(site.routes, {
    '/data': '{}',
    '/events': stream('text/event-stream'),
    '/stream': stream('application/octet-stream'),
  });

  async function list(script, flags = A_DAY) {
    site.routes['/case'] = page(script);
    const tab = await me.open(site.url('/case'), ...flags);
    await me.run('close', tab.page);
    return namesOf(tab);
  }
  async function listHeld(script, path, body, headers) {
    const lull = site.requested('/signal/lull', site.count('/signal/lull') + 1);
    const listing = list(script + LULL);
    await Promise.race([lull.then(() => site.release(path, body, headers)), listing]);
    return listing;
  }

  await t.test('waits for a slow script, though it was added after the load', GIVE_UP, async () => {
    const script = `${EARLY}
      onload = () => document.body.append(Object.assign(document.createElement('script'), { src: '/hold/a.js' }));`;
    const names = await listHeld(script, '/hold/a.js', `tool('late', () => 1);`);
    assert.deepEqual(names, ['early', 'late']);
  });

  await t.test('waits for a slow module', GIVE_UP, async () => {
    const names = await listHeld(`${EARLY} import('/hold/b.js');`, '/hold/b.js', `tool('late', () => 1);`, {
      'content-type': 'text/javascript',
    });
    assert.deepEqual(names, ['early', 'late']);
  });

  await t.test('waits for a slow fetch', GIVE_UP, async () => {
    const script = `fetch('/hold/name').then((reply) => reply.text()).then((name) => tool(name, () => 1));`;
    assert.deepEqual(await listHeld(script, '/hold/name', 'fetched'), ['fetched']);
  });

  await t.test('waits for fetches that follow one another', GIVE_UP, async () => {
    const script = `${EARLY} onload = async () => {
      for (const name of ['a', 'b', 'c']) { await (await fetch('/data?' + name)).json(); tool(name, () => 1); }
    };`;
    assert.deepEqual(await list(script), ['a', 'b', 'c', 'early']);
  });

  await t.test('waits for waitForToolsUntil, whether it resolves or rejects', GIVE_UP, async () => {
    for (const end of ['', `throw new Error('gave up');`]) {
      const script = `${EARLY}
        document.modelContext.waitForToolsUntil(wait(1000).then(() => { tool('late', () => 1); ${end} }));`;
      assert.deepEqual(await list(script), ['early', 'late']);
    }
  });

  await t.test('waits for registrations chained on timers', GIVE_UP, async () => {
    const script = `(async () => { for (const name of 'abcdefgh') { tool(name, () => 1); await wait(100); } })();`;
    assert.deepEqual(await list(script), [...'abcdefgh']);
  });

  const address = await serveSockets(t);
  for (const [what, script] of Object.entries({
    'polling on an interval': `setInterval(() => fetch('/data?' + Math.random()), 50);`,
    'polling in a loop': `(async () => { for (;;) { await (await fetch('/data')).json(); await wait(50); } })();`,
    'polling of ever new paths': `let n = 0; setInterval(() => fetch('/signal/poll/' + n++), 50);`,
    'a long poll': `fetch('/hold/poll');`,
    'an EventSource': `window.source = new EventSource('/events');`,
    'a WebSocket': `window.socket = new WebSocket('${address}');`,
    'a streamed fetch': `fetch('/stream').then(async ({ body }) => {
      for (const reader = body.getReader(); !(await reader.read()).done; );
    });`,
    'an animation': `(function draw() { requestAnimationFrame(draw); })();`,
    'a distant timer': 'wait(3_600_000);',
  })) {
    await t.test(`is not held up by ${what}`, GIVE_UP, async () => {
      assert.deepEqual(await list(EARLY + script), ['early']);
    });
  }

  await t.test('ends at --wait when the page never settles', GIVE_UP, async () => {
    const script = `${EARLY} document.modelContext.waitForToolsUntil(new Promise(() => {}));`;
    assert.deepEqual(await list(script, ['--wait', '3', '--timeout', '86400']), ['early']);
  });
});

test('a call', async (t) => {
  const { site, tab } = await stageOpen(
    t,
    `fetch('/hold/more').then(() => tool('fetched', () => 'arrived'));
    tool('lull', () => wait(700));
    tool('plan', () => { wait(1500).then(() => tool('timed', () => 'on time')); });`,
  );

  await t.test('waits for a tool that a long poll brings', GIVE_UP, async () => {
    const reply = tab.call('fetched', ...A_DAY);
    await tab.call('lull');
    await site.release('/hold/more');
    assert.equal((await reply).value, 'arrived');
  });

  await t.test('waits for a tool that a timer brings', GIVE_UP, async () => {
    await tab.call('plan');
    assert.equal((await tab.call('timed', ...A_DAY)).value, 'on time');
  });

  await t.test('does not wait for a tool that nothing can bring', GIVE_UP, async () => {
    assert.equal((await tab.call('absent', ...A_DAY)).outcome, 'invalid');
  });
});
