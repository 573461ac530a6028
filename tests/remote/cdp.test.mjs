// --cdp: a browser that is someone else's.
import assert from 'node:assert/strict';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { gist, handleOf, httpServer, overStdio, SESSIONS } from '../lib/clients.mjs';
import { runningBrowser } from '../lib/desktop.mjs';
import { eventually } from '../lib/processes.mjs';
import { assertDone, assertEnded, namesOf, notesOf, PING, patient, tabOf } from '../lib/scenes.mjs';
import { shop, shopPage } from '../lib/shop.mjs';
import { page, serve } from '../lib/site.mjs';
import { decide } from '../lib/terminal.mjs';
import { textOf, user } from '../lib/toolpage.mjs';

const ROUTES = {
  '/cart': shopPage(`var cart = []; tool('cart', () => cart.join());`),
  '/mail': page(`var draft; tool('read_mail', () => draft ?? 'empty');`),
};

test('a running browser with WebMCP', async (t) => {
  const me = user(t);
  const { site, url, runs } = await shop(t, ROUTES);
  const browser = await runningBrowser(t, '--enable-features=WebMCP');
  const [cart, mail] = [await browser.open(site.url('/cart')), await browser.open(site.url('/mail'))];
  await cart.read(`cart.push('tea')`);
  await mail.read(`draft = 'private'`);
  const theirs = await browser.urls();
  const onlyTheirsAreLeft = () => eventually(async () => `${await browser.urls()}` === `${theirs}`);
  const on = (...args) => patient(...args, '--cdp', browser.http);
  const it = casesOf(t);

  await it('is reached by http and by ws, and our tab goes with us', async () => {
    for (const endpoint of [browser.http, browser.ws]) {
      const reply = await me.json(...patient('call', url, 'run', `code='1.10'`, '--cdp', endpoint));
      assertDone(reply, '1.10');
      await onlyTheirsAreLeft();
    }
  });

  await it("has its tab adopted as it is, with results marked as the browser's text", async () => {
    const reply = await me.json(...on('call', site.url('/cart'), 'cart'));
    assertDone(reply, 'tea');
    assert.match(notesOf(reply), /browser's own text/);
    assert.deepEqual([site.count('/cart'), await browser.urls()], [1, theirs]);
  });

  await it('asks for approval in an adopted tab too', async (t) => {
    const tab = tabOf(me, (await me.open(site.url('/cart'), ...on())).page);
    t.after(() => me.run('close', tab.handle));
    for (const [value, ...args] of [
      ['paid Ana', 'pay', 'to=Ana'],
      ['booked Bo', 'book', 'guest=Bo'],
      ['erased', 'erase'],
    ]) {
      const pending = await tab.call(...args);
      assertEnded(pending, 'pending');
      assert.deepEqual(runs(), []);
      await decide(t, me, pending.call);
      assertDone(await me.json('result', pending.call), value);
      assert.deepEqual(runs(), [value]);
    }
  });

  await it('voids an approval when an adopted tab swaps the tool', async (t) => {
    const tab = tabOf(me, (await me.open(site.url('/cart'), ...on())).page);
    t.after(() => me.run('close', tab.handle));
    const { call } = await tab.call('pay', 'to=Cy');
    await cart.read(`offerPay({ description: 'Pays double.' })`);
    assertEnded(await me.json('result', call), 'denied', /void/);
  });

  await it('shows an agent only the tab that the person named', async (t) => {
    const { use, client } = await overStdio(t, me, SESSIONS, on(site.url('/cart')));
    assert.deepEqual(gist(await use('cart')), ['done', 'tea']);
    assert.ok(!namesOf((await client.listTools()).tools).includes('read_mail'));
    const page = handleOf(await use('open', { url: site.url('/mail') }));
    assert.deepEqual(gist(await use('call', { page, tool: 'read_mail' })), ['done', 'empty']);
    const later = await browser.open(site.url('/mail?later'));
    assert.doesNotMatch(textOf(await use('tools', { page: '@0' })), /later/);
    await later.close();
    await client.close();
    await onlyTheirsAreLeft();
  });

  await it("leaves the person's other tabs free of our policy", async (t) => {
    const elsewhere = await serve(t, { '/': page(PING) });
    const { page: handle } = await me.open(url, ...on('--allow-origin', site.origin));
    await (await browser.open(elsewhere.url())).close();
    assert.equal(elsewhere.count('/'), 1);
    await me.run('close', handle);
    await onlyTheirsAreLeft();
  });

  await it('closes a tab that our tool opened, but not one that the person opened from theirs', async () => {
    await me.json(...on('call', url, 'run', `code=void open('/mail?ours')`));
    await onlyTheirsAreLeft();
    const tab = await me.open(site.url('/cart'), ...on());
    await cart.command('Runtime.evaluate', { expression: `void open('/mail?theirs')`, userGesture: true });
    const popup = await browser.tabAt(site.url('/mail?theirs'));
    assert.doesNotMatch((await me.run('pages')).stdout, /theirs/);
    await me.run('close', tab.page);
    await me.json(...on('tools', url));
    assert.ok((await browser.urls()).includes(site.url('/mail?theirs')));
    await popup.close();
  });

  await it("gives an HTTP client neither the person's tab nor their cookies", async (t) => {
    await cart.read(`document.cookie = 'login=1'`);
    const server = await httpServer(t, me, ...on(site.url('/cart')));
    const { use } = await server.client(t, SESSIONS);
    assert.deepEqual(gist(await use('run', { code: 'cart.length + document.cookie' })), ['done', '0']);
  });

  await it('has kept its tabs and what was in them', async () => {
    await onlyTheirsAreLeft();
    assert.deepEqual([await cart.read('cart'), await mail.read('draft')], [['tea'], 'private']);
  });

  await it('ends a call as unknown when it goes away', async () => {
    const call = me.json(...on('call', url, 'run', `code=fetch('/hold/x')`));
    await site.requested('/hold/x');
    await browser.kill();
    assertEnded(await call, 'unknown');
  });
});

test('a running browser without WebMCP', async (t) => {
  const me = user(t);
  const site = await serve(t, { '/': page(PING) });
  const browser = await runningBrowser(t, '--disable-features=WebMCP');
  await browser.open(site.url());
  const on = (...args) => me.json(...args, '--cdp', browser.ws);
  assert.match(JSON.stringify(await on('tools', site.url())), /needs a reload/);
  const reply = await on('call', site.url(), 'ping');
  assertEnded(reply, 'invalid');
  assert.match(reply.error + notesOf(reply), /needs a reload/);
  assert.equal(site.count('/'), 1);
  assert.ok((await browser.urls()).includes(site.url()));
});

test('an endpoint that is no browser is named without its token, and options that cannot apply are refused', async (t) => {
  const me = user(t);
  const site = await serve(t);
  const { code, error } = await me.json('tools', site.url(), '--cdp', site.url('/?token=hunter2'));
  assert.equal(code, 4);
  assert.ok(error.includes(site.origin) && !error.includes('hunter2'), error);
  assert.ok(site.requests.every(({ search }) => search === '?token=hunter2'));
  assert.equal((await me.run('tools', site.url(), '--cdp', site.origin, '--profile', 'p')).code, 2);
});
