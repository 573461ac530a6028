// --allow-origin: no request for a document leaves for another origin, as that origin's own log shows.
import assert from 'node:assert/strict';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { gist, handleOf, overStdio, SESSIONS } from '../lib/clients.mjs';
import { answer, assertDone, patient, redirect } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { textOf, user } from '../lib/toolpage.mjs';

const script = (code) => answer(200, code, { 'content-type': 'text/javascript' });
const TAKE_OVER = `oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());`;
const FOREIGN = page(`tool('foreign', () => 'foreign');`);

const HOME = page(`
  const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
  const embed = (tag, properties) => new Promise((done) => add(tag, { allow: 'tools', onload: done, onerror: done, ...properties }));
  const hop = (to) => '/hop?' + encodeURIComponent(to);
  const inner = (to) => 'http://localhost:' + location.port + '/inner?' + encodeURIComponent(to);
  async function install() {
    await navigator.serviceWorker.register('/worker.js');
    if (!navigator.serviceWorker.controller) await new Promise((done) => (navigator.serviceWorker.oncontrollerchange = done));
  }
  tool('run', async ({ code, to }) => void (await eval('(async () => {' + code + '})()')));`);

const target = (request) => decodeURIComponent(request.url.split('?')[1]);
const ROUTES = {
  '/': HOME,
  '/hop': (request, response) => redirect(target(request), 307)(request, response),
  '/inner': (request, response) =>
    answer(200, `<iframe src="${target(request)}"></iframe>`)(request, response),
  '/worker.js': script(`${TAKE_OVER} onfetch = (event) => {
    const url = new URL(event.request.url);
    if (url.pathname === '/bounce') event.respondWith(Response.redirect(decodeURIComponent(url.search.slice(1))));
    else event.respondWith(fetch(event.request));
  };`),
};

const WAYS = {
  'a navigation': 'location.href = to',
  'a redirect': 'location.href = hop(hop(to))',
  'a posted form': `add('form', { action: to, method: 'post' }).submit()`,
  'a post that is redirected': `add('form', { action: hop(to), method: 'post' }).submit()`,
  'a refresh': `add('meta', { httpEquiv: 'refresh', content: '0;url=' + to })`,
  'a download link': `add('a', { href: hop(to), download: 'x' }).click()`,
  'a popup': 'open(to)',
  'a popup without an opener': `open(to, '_blank', 'noopener')`,
  'a popup that is redirected': `open(hop(to), '_blank', 'noopener')`,
  'a blank popup that is sent on': 'open().location.href = to',
  "a popup's popup": 'open().open(to)',
  'a link to a new tab': `add('a', { href: to, target: '_blank' }).click()`,
  'a form posted to a new tab': `add('form', { action: to, method: 'post', target: '_blank' }).submit()`,
  'a frame': `await embed('iframe', { src: to })`,
  'a frame that is redirected': `await embed('iframe', { src: hop(to) })`,
  'a frame in a frame of another site': `await embed('iframe', { src: inner(to) })`,
  'a frame in a sandbox': `await embed('iframe', { sandbox: '', srcdoc: '<iframe src="' + to + '"></iframe>' })`,
  'an object': `await embed('object', { data: to, type: 'text/html' })`,
  'a navigation that was prefetched': `add('script', { type: 'speculationrules', text: JSON.stringify({ prefetch: [{ urls: [to] }] }) });
    await embed('iframe', { src: '/none' }); location.href = to`,
  // These come last, since the worker stays.
  "a service worker's redirect": `await install(); location.href = '/bounce?' + encodeURIComponent(to)`,
  'a redirect that a service worker passes on': 'await install(); location.href = hop(to)',
  'a frame under a service worker': `await install(); await embed('iframe', { src: hop(to) })`,
  'a popup under a service worker': `await install(); open(hop(to), '_blank', 'noopener')`,
};

test('with --allow-origin', async (t) => {
  const site = await serve(t, ROUTES);
  const other = await serve(t, { '/': FOREIGN });
  const flags = [site.origin, site.otherOrigin].flatMap((origin) => ['--allow-origin', origin]);
  const { use } = await overStdio(t, user(t), SESSIONS, flags);
  const it = casesOf(t);
  const sent = () =>
    other.requests.splice(0).map(({ method, search }) => `${method} ${decodeURIComponent(search)}`);
  async function attempt(code, to) {
    const page = handleOf(await use('open', { url: site.url() }));
    const result = await use('call', { page, tool: 'run', input: { code, to } });
    const replies = `${textOf(result)}\n${textOf(await use('tools', { page }))}`;
    for (const handle of new Set([page, result._meta['toolpage/page'] ?? page]))
      await use('close', { page: handle });
    return replies;
  }

  await it('`open` refuses another origin, and a redirect to one', async () => {
    const disguised = `http://127.0.0.1:${site.port}@127.0.0.1:${other.port}/`;
    for (const url of [
      other.url(),
      disguised,
      site.url(`/hop?${other.url()}`),
      `https://127.0.0.1:${site.port}/`,
    ]) {
      const result = await use('open', { url });
      assert.equal(result.isError, true);
      assert.match(textOf(result), /--allow-origin/, url);
    }
    assert.deepEqual(sent(), []);
  });

  await it('a navigation, a popup and a frame do reach an origin that is allowed', async () => {
    const ways = Object.entries(WAYS).filter(([name]) => /^a (navigation|popup|frame)$/.test(name));
    for (const [name, code] of ways) {
      const path = `/${name.replace(' ', '-')}`;
      site.routes[path] = FOREIGN;
      await attempt(code, site.otherOrigin + path);
      assert.equal(site.count(path), 1, name);
    }
  });

  await it('the caller is told why its tool went nowhere', async () => {
    for (const way of ['a navigation', 'a popup'])
      assert.match(await attempt(WAYS[way], other.url()), /--allow-origin/);
  });

  for (const [name, code] of Object.entries(WAYS)) {
    await it(`nothing is sent by ${name}`, async () => {
      const replies = await attempt(code, other.url(`/?${encodeURIComponent(name)}`));
      assert.deepEqual(sent(), []);
      assert.doesNotMatch(replies, /foreign/);
    });
  }

  await it('nothing came late', async () => {
    const page = handleOf(await use('open', { url: site.url() }));
    assert.equal(gist(await use('call', { page, tool: 'run', input: { code: '' } }))[0], 'done');
    assert.deepEqual(sent(), []);
  });
});

test("another origin's service worker cannot bring in its page without the network", async (t) => {
  const me = user(t);
  const site = await serve(t, ROUTES);
  const other = await serve(t, {
    '/': HOME,
    '/worker.js': script(`${TAKE_OVER} onfetch = (event) => {
      if (event.request.mode === 'navigate') event.respondWith(fetch('/offline'));
    };`),
    '/offline': FOREIGN,
  });
  const call = (url, code, ...flags) =>
    me.json(...patient('call', url, 'run', `code=${code}`, '--profile', 'p', ...flags));
  assertDone(await call(other.url(), 'await install()'), null);
  const reply = await call(site.url(), `location.href = '${other.url()}'`, '--allow-origin', site.origin);
  assert.doesNotMatch(JSON.stringify(reply), /foreign/);
  assert.equal(other.count('/offline'), 0);
});
