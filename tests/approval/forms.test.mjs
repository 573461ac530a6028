// A form without toolautosubmit is filled, and a person submits it.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { hands, screen, WITH_PORT } from '../lib/desktop.mjs';
import { assertDone, assertEnded, jsonLd, patient, stage, tabOf } from '../lib/scenes.mjs';
import { readLog, runsOf, shop, shopPage } from '../lib/shop.mjs';
import { page } from '../lib/site.mjs';
import { decide, QUESTION, terminal } from '../lib/terminal.mjs';
import { user } from '../lib/toolpage.mjs';

const ORDER = {
  '/': page(
    '',
    `<form toolname="order" tooldescription="Orders." method="post" action="/order">
      <input name="item" required><input name="address" value="1 Quay St"><button>Order</button></form>`,
  ),
  '/order': jsonLd({ orderNumber: '7' }),
};

test('without a window', async (t) => {
  const { me, scene } = await stage(t);

  await scene('it is filled at once, and sent only after a yes', shopPage(), async ({ t, site, tab }) => {
    const runs = runsOf(site);
    const { call } = await tab.call('book', 'guest=Ana');
    assertDone(await tab.call('run', 'code=booking.guest.value'), 'Ana');
    assert.deepEqual(runs(), []);
    await decide(t, me, call);
    assertDone(await me.json('result', call), 'booked Ana');
    assert.deepEqual(runs(), ['booked Ana']);
  });

  await scene('the person sees the values that the call left alone', ORDER, async ({ t, site, tab }) => {
    assertEnded(await tab.call('order'), 'invalid');
    const refused = await tab.call('order', 'item=tea');
    assert.match(await decide(t, me, refused.call, 'n'), /tea.*1 Quay St/s);
    assertEnded(await me.json('result', refused.call), 'denied');
    const { call } = await tab.call('order', 'item=jam');
    await decide(t, me, call);
    assertDone(await me.json('result', call), [{ orderNumber: '7' }]);
    const sent = site.requests.filter(({ path }) => path === '/order').map(({ body }) => body);
    assert.deepEqual(sent, ['item=jam&address=1+Quay+St']);
  });

  await scene("the page's own submit is not passed off as a person's", shopPage(), async ({ t, site }) => {
    const log = path.join(me.dir, 'calls.jsonl');
    const tab = tabOf(me, (await me.open(site.url(), ...patient('--log', log))).page);
    t.after(() => me.run('close', tab.handle));
    const { call } = await tab.call('book', 'guest=Ana');
    await tab.call('run', 'code=booking.requestSubmit()');
    await me.json('result', call);
    assert.equal(readLog(log).find((entry) => entry.call === call).approvedBy, null);
  });
});

test('in a visible window', async (t) => {
  const me = user(t);
  me.env.DISPLAY = await screen(t);
  const { site, url, runs } = await shop(t, { '/orders': ORDER['/'], '/order': ORDER['/order'] });
  const log = path.join(me.dir, 'calls.jsonl');
  const flags = patient('--headed', '--profile', 'p', `--browser-arg=${WITH_PORT}`, '--log', log);
  const tab = tabOf(me, (await me.open(url, ...flags)).page);
  const browser = await hands(t, path.join(me.env.TOOLPAGE_HOME, 'profiles/p'));
  const window = await browser.tabAt(url);
  const it = casesOf(t);

  await it('pressing submit completes the call, with what the person corrected', async () => {
    const { call } = await tab.call('book', 'guest=Ana');
    assert.equal(await window.read('document.forms[0].guest.value'), 'Ana');
    await window.read(`document.forms[0].guest.value = 'Anna'`);
    await window.press('button');
    assertDone(await me.json('result', call), 'booked Anna');
    assert.deepEqual([runs(), readLog(log).at(-1).approvedBy], [['booked Anna'], 'window']);
  });

  await it('pressing submit ends the prompt in the terminal', async (t) => {
    const person = terminal(t, me, ...patient('call', tab.handle, 'book', 'guest=Bo'));
    await person.shows(QUESTION);
    await window.press('button');
    assert.deepEqual([(await person.ended).code, runs()], [0, ['booked Bo']]);
  });

  await it('a yes after the press does not send it again', async (t) => {
    const { call } = await tab.call('book', 'guest=Cy');
    const person = terminal(t, me, 'approve', call);
    await person.shows(QUESTION);
    await window.press('button');
    assertDone(await me.json('result', call), 'booked Cy');
    person.type('y\n');
    assert.match((await person.ended).screen, /no longer waiting/);
    assert.deepEqual(runs(), ['booked Cy']);
  });

  await it("the page's confirm() can be answered there", async () => {
    await window.command('Page.enable');
    const { call } = await tab.call('erase');
    await window.command('Page.handleJavaScriptDialog', { accept: true });
    assertDone(await me.json('result', call), 'erased');
    assert.equal(readLog(log).at(-1).approvedBy, 'window');
  });

  await it('a press that navigates gives the new page', async () => {
    const orders = tabOf(me, (await me.open(site.url('/orders'), ...flags)).page);
    const { call } = await orders.call('order', 'item=tea');
    await (await browser.tabAt(site.url('/orders'))).press('button');
    assertDone(await me.json('result', call), [{ orderNumber: '7' }]);
    assert.equal(site.count('/order'), 1);
  });

  await it('closing the tab denies the call', async () => {
    const { call } = await tab.call('book', 'guest=Di');
    await window.close();
    assertEnded(await me.json('result', call), 'denied');
  });
});
