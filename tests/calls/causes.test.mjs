// A navigation is a call's result only if that call caused it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertDone, assertEnded, form, namesOf, PING, stage } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';

const NEXT = page("tool('next', () => 1)", 'Arrived');
const LEAVE = "location.href = '/next'";
const HANG = "tool('hang', () => { fetch('/signal/running'); return new Promise(() => {}); });";
const until = (start) => `await new Promise((resolve) => { ${start} });`;

test('a call that navigates after waiting for something is done', async (t) => {
  const { scene } = await stage(t);
  const waits = {
    'a timer': 'await wait(300);',
    'an interval': until('const id = setInterval(() => { clearInterval(id); resolve(); }, 20);'),
    'an animation frame': until('requestAnimationFrame(resolve);'),
    'a fetch and its body': "await (await fetch('/data', { method: 'POST' })).json();",
    'a failed fetch': "await fetch('http://127.0.0.1:1/').catch(() => {});",
    'a streamed body':
      "const reader = (await fetch('/data')).body.getReader(); while (!(await reader.read()).done);",
    XMLHttpRequest: until(
      "const request = new XMLHttpRequest(); request.onload = resolve; request.open('GET', '/data'); request.send();",
    ),
    'a long chain of promises': "await fetch('/data'); for (let i = 0; i < 200; i++) await null;",
    'a lazily imported module': "await import('/module.js');",
    'a script element': until(
      "document.head.append(Object.assign(document.createElement('script'), { src: '/plain.js', onload: resolve }));",
    ),
    'a message channel': until(
      'const { port1, port2 } = new MessageChannel(); port1.onmessage = resolve; port2.postMessage(1);',
    ),
    'a worker': until("new Worker(URL.createObjectURL(new Blob(['postMessage(1)']))).onmessage = resolve;"),
    IndexedDB: until("indexedDB.open('cart').onsuccess = resolve;"),
    'an animation': 'await document.body.animate({ opacity: 0 }, 30).finished;',
    'a digest': "await crypto.subtle.digest('SHA-256', new Uint8Array(1));",
    'a blob': "await new Blob(['x']).text();",
    'a lock': "await navigator.locks.request('cart', () => {});",
  };
  const script = (text) => (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(text);
  for (const [name, code] of Object.entries(waits)) {
    const routes = {
      // It never resolves, so only knowing the cause can end it as done.
      '/': page(`tool('go', async () => { ${code} ${LEAVE}; await new Promise(() => {}); })`),
      '/next': NEXT,
      '/data': '{}',
      '/module.js': script('export {}'),
      '/plain.js': script(''),
    };
    await scene(name, routes, async ({ tab }) => assertDone(await tab.call('go'), 'Arrived'));
  }
});

test('a call cut off by a navigation that it did not cause is unknown', async (t) => {
  const { scene } = await stage(t);
  const causes = {
    "the page's own request": `fetch('/hold/leave').then(() => { ${LEAVE} });`,
    "the page's own poll": `let due; fetch('/hold/leave').then(() => { due = true; });
      const id = setInterval(() => { if (due) { clearInterval(id); ${LEAVE} } }, 10);`,
    "the page's own form": "fetch('/hold/leave').then(() => document.forms[0].requestSubmit());",
  };
  for (const [name, code] of Object.entries(causes)) {
    const routes = { '/': page(HANG + code, '<form method="post" action="/next"></form>'), '/next': NEXT };
    await scene(name, routes, async ({ site, tab }) => {
      const call = tab.call('hang');
      await site.requested('/signal/running');
      await site.release('/hold/leave');
      const reply = await call;
      assertEnded(reply, 'unknown', /navigated/);
      assert.equal(reply.value, undefined);
      assert.equal(reply.url, site.url('/next'));
      assert.deepEqual(namesOf(reply.tools), ['next']);
    });
  }

  const others = {
    'another call': page(`${HANG} tool('go', () => { ${LEAVE} })`),
    "another call's form": page(HANG, form('go', 'action="/next"')),
    'another call, while it keeps its own timers going': page(`
      tool('hang', async () => { fetch('/signal/running'); for (;;) await wait(1); });
      tool('go', async () => { await fetch('/signal/go'); ${LEAVE} })`),
  };
  for (const [name, html] of Object.entries(others)) {
    await scene(name, { '/': html, '/next': NEXT }, async ({ site, tab }) => {
      const call = tab.call('hang');
      await site.requested('/signal/running');
      assertDone(await tab.call('go'), 'Arrived');
      assertEnded(await call, 'unknown', /navigated/);
    });
  }

  // The browser may fail the request before it drops the document, and the tool then has time to throw.
  const requests = {
    fetch: "await fetch('/hold/order', { method: 'POST' });",
    "fetch's body": "await (await fetch('/partial')).json();",
    XMLHttpRequest: `await new Promise((onload, onerror) => {
      const request = Object.assign(new XMLHttpRequest(), { onload, onerror, onabort: onerror });
      request.open('POST', '/hold/order');
      request.send();
    });`,
  };
  for (const [name, code] of Object.entries(requests)) {
    const routes = {
      // `stop()` cuts off requests in every browser, as leaving does in some.
      '/': page(`tool('order', async () => { ${code} }); tool('go', () => { stop(); ${LEAVE} })`),
      '/partial': (_request, response) => response.writeHead(200, { 'content-type': 'text/json' }).write('['),
      '/next': NEXT,
    };
    await scene(`another call, which cuts off its ${name}`, routes, async ({ site, tab }) => {
      const call = tab.call('order');
      await site.requested(code.includes('/partial') ? '/partial' : '/hold/order');
      assertDone(await tab.call('go'), 'Arrived');
      assertEnded(await call, 'unknown', /navigated/);
    });
  }

  const unreachable = {
    '/': page("tool('order', () => fetch('/drop').catch(() => Promise.reject('No connection')))"),
    '/drop': (request) => request.socket.destroy(),
  };
  await scene('but a request that fails on a page that stays is failed', unreachable, async ({ tab }) => {
    assertEnded(await tab.call('order'), 'failed', /^No connection$/);
  });

  await scene(
    'what an earlier call left behind',
    {
      '/': page(
        `${HANG} tool('arm', () => { fetch('/hold/leave').then(() => { ${LEAVE} }); return 'armed'; })`,
      ),
      '/next': NEXT,
    },
    async ({ site, tab }) => {
      assertDone(await tab.call('arm'), 'armed');
      const call = tab.call('hang');
      await site.requested('/signal/running');
      await site.release('/hold/leave');
      assertEnded(await call, 'unknown', /navigated/);
    },
  );

  await scene(
    'the page, after the call itself went to a 204',
    {
      '/': page(`fetch('/hold/leave').then(() => { ${LEAVE} });
        tool('hang', async () => { location.href = '/signal/ping'; await fetch('/hold/running'); })`),
      '/next': NEXT,
    },
    async ({ site, tab }) => {
      const call = tab.call('hang');
      await site.requested('/signal/ping');
      await site.requested('/hold/running');
      await site.release('/hold/leave');
      assertEnded(await call, 'unknown', /navigated/);
    },
  );

  await scene(
    'a later call whose navigation replaces its own',
    {
      '/': page(
        `tool('first', () => { location.href = '/hold/first'; }); tool('second', async () => { await fetch('/hold/go'); ${LEAVE} })`,
      ),
      '/next': NEXT,
    },
    async ({ site, tab }) => {
      const second = tab.call('second');
      await site.requested('/hold/go');
      const first = tab.call('first');
      await site.requested('/hold/first');
      await site.release('/hold/go');
      assertDone(await second, 'Arrived');
      assertEnded(await first, 'unknown');
    },
  );

  await scene(
    "a frame's navigation does not disturb a call of the top page",
    {
      '/': page(
        `${PING} tool('slow', async () => {
        await new Promise((resolve) => Object.assign(document.querySelector('iframe'), { onload: resolve, src: '/missing' }));
        return 'kept'; })`,
        '<iframe src="/next"></iframe>',
      ),
      '/next': NEXT,
    },
    async ({ tab }) => {
      const reply = await tab.call('slow');
      assertDone(reply, 'kept');
      assert.equal(reply.url, undefined);
    },
  );
});
