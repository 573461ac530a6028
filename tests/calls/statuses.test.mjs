// The verdict on a navigation that brings no ordinary page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answer, assertDone, assertEnded, form, notesOf, PING, redirect, stage } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';

const sending = (attributes, to, routes = {}) => ({
  '/': page(PING, form('send', `action="/to" ${attributes}`)),
  '/to': to,
  ...routes,
});
const POST = 'method="post"';
const hangUp = (request) => request.socket.destroy();

test('an error status, or a destination that does not load', async (t) => {
  const { scene } = await stage(t);
  const statuses = [
    ['get', 404, 'failed'],
    ['get', 500, 'failed'],
    ['post', 422, 'failed'],
    ['post', 500, 'unknown'],
    ['post', 503, 'unknown'],
  ];
  for (const [method, status, outcome] of statuses) {
    for (const text of ['No such size', '']) {
      const name = `${method} answered ${status} ${text ? 'with' : 'without'} a body is ${outcome}`;
      await scene(name, sending(`method="${method}"`, answer(status, text)), async ({ site, tab }) => {
        assertEnded(await tab.call('send', 'q=1'), outcome, new RegExp(`${status}.*${text}`, 's'));
        assert.equal(site.count('/to'), 1);
      });
    }
  }

  await scene(
    'an error as JSON keeps its text',
    sending(POST, answer(400, '{"error":"bad card"}', { 'content-type': 'application/json' })),
    async ({ tab }) => assertEnded(await tab.call('send'), 'failed', /400.*bad card/s),
  );

  await scene(
    'a POST redirected to a 500 is unknown',
    sending(POST, redirect('/receipt', 303), { '/receipt': answer(500, 'Oops') }),
    async ({ tab }) => assertEnded(await tab.call('send'), 'unknown', /500/),
  );

  await scene(
    'a POST to a new tab answered 500 is unknown',
    sending(`${POST} target="_blank"`, answer(500, 'Oops')),
    async ({ tab }) => assertEnded(await tab.call('send'), 'unknown', /500/),
  );

  await scene(
    'a 404 after a value is failed, and keeps the value',
    page("tool('go', () => { location.href = '/missing'; return 'order 7'; })"),
    async ({ tab }) => {
      const reply = await tab.call('go');
      assertEnded(reply, 'failed', /404.*Not found/s);
      assert.equal(reply.value, 'order 7');
    },
  );

  await scene(
    'a tool that navigates and throws is failed, at the new address',
    {
      '/': page("tool('go', () => { location.href = '/login'; throw new Error('sign in first'); })"),
      '/login': page(PING),
    },
    async ({ site, tab }) => {
      const reply = await tab.call('go');
      assertEnded(reply, 'failed', /sign in first/);
      assert.equal(reply.url, site.url('/login'));
    },
  );

  const broken = {
    'a dropped connection': hangUp,
    'endless redirects': redirect('/to'),
    'a redirect to a host that does not exist': redirect('http://nowhere.invalid/'),
  };
  for (const [name, to] of Object.entries(broken)) {
    await scene(`${name} is unknown`, sending(POST, to), async ({ tab }) =>
      assertEnded(await tab.call('send'), 'unknown', /did not load/),
    );
  }

  await scene(
    'an answer that breaks off halfway is unknown',
    sending(POST, (request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-length': 99_999 })
        .write(`<p>Your order was${' '.repeat(2000)}`, () => request.socket.end()),
    ),
    async ({ tab }) => assertEnded(await tab.call('send'), 'unknown'),
  );

  await scene(
    'a server that never answers is unknown at the deadline, and the page stays usable',
    sending(POST, () => {}),
    async ({ site, tab }) => {
      assertEnded(await tab.call('send', '--timeout', '3'), 'unknown', /--timeout/);
      assertDone(await tab.call('ping'), 'pong');
      assert.equal(site.count('/to'), 1);
    },
  );
});

test('a form that brings no page is done, with a note', async (t) => {
  const { scene } = await stage(t);
  const download = answer(200, 'a,b', {
    'content-type': 'text/csv',
    'content-disposition': 'attachment; filename=a.csv',
  });
  const endings = {
    'a 204': sending(POST, answer(204)),
    'a 205': sending(POST, answer(205)),
    'a download': sending('', download),
    'a redirect to a download': sending(POST, redirect('/file', 303), { '/file': download }),
    'a download in a new tab': sending('target="_blank"', download),
    'a 204 in a new tab': sending(`${POST} target="_blank"`, answer(204)),
    'preventDefault() alone': sending('onsubmit="event.preventDefault(); fetch(\'/to\')"', 'ok'),
    'a handler that returns false': sending('onsubmit="fetch(\'/to\'); return false"', 'ok'),
    'method="dialog"': sending('method="dialog" onsubmit="fetch(\'/to\')"', 'ok'),
  };
  for (const [name, routes] of Object.entries(endings)) {
    await scene(name, routes, async ({ site, tab }) => {
      for (const times of [1, 2]) {
        const reply = await tab.call('send', `q=${times}`);
        assertDone(reply, null);
        assert.match(notesOf(reply), /no result/);
        assert.equal(reply.url, undefined);
        await site.requested('/to', times);
      }
      assert.equal(site.count('/to'), 2);
    });
  }

  await scene(
    'a tool that saves a file keeps its value',
    page(`tool('save', () => {
      Object.assign(document.createElement('a'), { download: 'a.txt', href: URL.createObjectURL(new Blob(['a'])) }).click();
      return 'saved'; })`),
    async ({ tab }) => assertDone(await tab.call('save'), 'saved'),
  );
});
