// The prompt of `call`, `--yes`, and what happens with neither.
import assert from 'node:assert/strict';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { assertDone, assertEnded, patient, stage } from '../lib/scenes.mjs';
import { shop, shopPage } from '../lib/shop.mjs';
import { CTRL_C, CTRL_D, QUESTION, terminal } from '../lib/terminal.mjs';
import { user } from '../lib/toolpage.mjs';

test('a one-shot call', async (t) => {
  const me = user(t);
  const { site, url, runs } = await shop(t);
  const it = casesOf(t);

  await it('is denied without a terminal, whatever is piped in, and says how to go on', async () => {
    for (const tool of ['pay', 'book']) {
      const { code, stderr } = await me.start(patient('call', url, tool), { stdin: 'y\ny\n' }).ended;
      assert.deepEqual([code, runs()], [3, []]);
      assert.match(stderr, /terminal.*--yes/);
    }
  });

  await it('runs with --yes', async () => {
    assertDone(await me.json(...patient('call', url, 'pay', 'to=Ana', '--yes')), 'paid Ana');
    assert.deepEqual(runs(), ['paid Ana']);
  });

  await it('asks in a terminal', async (t) => {
    const person = terminal(t, me, ...patient('call', url, 'pay', 'to=Bo', 'cents=5'));
    const question = await person.shows(QUESTION);
    for (const part of [site.origin, 'pay', '{"to":"Bo","cents":5}'])
      assert.ok(question.includes(part), question);
    assert.deepEqual(runs(), []);
    person.type('y\n');
    const { code, screen } = await person.ended;
    assert.deepEqual([code, runs()], [0, ['paid Bo']]);
    assert.match(screen, /paid Bo/);
  });
});

test('a call on an open page', async (t) => {
  const { me, open } = await stage(t);
  const { url, runs } = await shop(t);
  const tab = await open(url);
  const it = casesOf(t);
  const call = (t, ...args) => terminal(t, me, ...patient('call', tab.handle, ...args));

  const refusals = {
    n: 'n\n',
    Enter: '\n',
    'yes please': 'yes please\n',
    'Ctrl-D': CTRL_D,
    'Ctrl-C': CTRL_C,
  };
  for (const [name, keys] of Object.entries(refusals)) {
    await it(`is denied by ${name}, and nothing is left waiting`, async (t) => {
      const person = call(t, 'pay', `to=${name}`);
      await person.shows(QUESTION);
      person.type(keys);
      const { code, screen } = await person.ended;
      assert.deepEqual([code, runs()], [3, []], screen);
      const approver = terminal(t, me, 'approve');
      await approver.shows(/No call is waiting/);
    });
  }

  await it('is not approved by what was typed before the question was shown', async (t) => {
    const slow = await shop(t, { '/': shopPage('', '<script src="/hold/x"></script>') });
    const person = terminal(t, me, ...patient('call', slow.url, 'pay', 'to=early'));
    await slow.site.requested('/hold/x');
    person.type('y\n');
    await person.shows(/y\r\n/);
    await slow.site.release('/hold/x');
    await person.shows(QUESTION);
    person.type('n\n');
    assert.equal((await person.ended).code, 3);
  });

  await it("puts the page's prompt() to the person", async (t) => {
    const person = call(t, 'rename', '--json');
    assert.match(await person.shows(QUESTION), /New name\?.*Ana/s);
    person.type('y\n');
    await person.shows(/Answer.*: /);
    person.type('Zoë\n');
    assert.match((await person.ended).screen, /"value":"Zoë"/);
  });

  await it('stops asking when the approval becomes void', async (t) => {
    const person = call(t, 'pay', 'to=Cy');
    await person.shows(QUESTION);
    await tab.call('run', `code=offerPay({ description: 'Pays double.' })`);
    const { code, screen } = await person.ended;
    assert.deepEqual([code, runs()], [3, []]);
    assert.match(screen, /^denied: .*void/m);
  });

  await it('covers with --yes its form and its dialogs, and no later call', async () => {
    assertDone(await tab.call('book', 'guest=Di', '--yes'), 'booked Di');
    assertDone(await tab.call('erase', '--yes'), 'erased');
    assertDone(await tab.call('rename', '--yes'), 'Ana');
    assertEnded(await tab.call('book', 'guest=Di'), 'pending');
    assert.deepEqual(runs(), ['booked Di', 'erased']);
  });
});
