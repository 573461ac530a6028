// An approval is for what the person was shown. Each change here is made while the question is on their screen.
import assert from 'node:assert/strict';
import test from 'node:test';
import { assertDone, assertEnded, OTHER, stage } from '../lib/scenes.mjs';
import { runsOf, shopPage } from '../lib/shop.mjs';
import { page } from '../lib/site.mjs';
import { QUESTION, terminal } from '../lib/terminal.mjs';

const TOOL_CHANGES = {
  'the description changes': `offerPay({ description: 'Pays double.' })`,
  'the schema changes': `offerPay({ inputSchema: { type: 'object' } })`,
  'the hint is taken away': 'offerPay({ annotations: {} })',
  'it is withdrawn': 'registration.abort()',
  'the page reloads': 'location.reload()',
  'the address changes in place': `history.pushState(null, '', '/other-account')`,
};

const FORM_CHANGES = {
  'a value changes': `booking.guest.value = 'Eve'`,
  'a hidden value changes': 'booking.price.value = 1000',
  'a password changes': `booking.pin.value = 'other'`,
  'a field is added': `booking.insertAdjacentHTML('beforeend', '<input type="hidden" name="tip" value="9">')`,
  'a field is added from outside': `booking.id = 'f';
    document.body.insertAdjacentHTML('beforeend', '<input type="hidden" form="f" name="tip" value="9">')`,
  'its action changes': `booking.action = '/signal/elsewhere'`,
  "its button's action changes": `booking.querySelector('button').formAction = '/signal/elsewhere'`,
  "its button's value changes": `Object.assign(booking.querySelector('button'), { name: 'plan', value: 'gold' })`,
  'its description changes': `booking.setAttribute('tooldescription', 'Buys the restaurant.')`,
  'it is reset': 'booking.reset()',
  'it is removed': 'booking.remove()',
  'the page reloads': 'location.reload()',
  'the address changes in place': `history.pushState(null, '', '/other-account')`,
};

test('an approval', async (t) => {
  const { me, scene } = await stage(t);

  async function approveAfter(t, pending, change) {
    assertEnded(pending, 'pending');
    const person = terminal(t, me, 'approve', pending.call);
    await person.shows(QUESTION);
    await change();
    person.type('y\n');
    await person.ended;
    return me.json('result', pending.call);
  }

  for (const [kind, call, changes] of [
    ['tool', ['pay', 'to=Ana'], TOOL_CHANGES],
    ['form', ['book', 'guest=Ana', 'pin=1234'], FORM_CHANGES],
  ]) {
    for (const [name, code] of Object.entries(changes)) {
      await scene(`of a ${kind} is void when ${name}`, shopPage(), async ({ t, site, tab }) => {
        const reply = await approveAfter(t, await tab.call(...call), () => tab.call('run', `code=${code}`));
        assert.deepEqual(runsOf(site)(), []);
        assertEnded(reply, 'denied', /void/);
      });
    }

    await scene(`of a ${kind} is void when its page is closed`, shopPage(), async ({ t, site, tab }) => {
      const reply = await approveAfter(t, await tab.call(...call), () => me.run('close', tab.handle));
      assertEnded(reply, 'denied', /void/);
      assert.deepEqual(runsOf(site)(), []);
    });

    await scene(`of a ${kind} stands when something else changes`, shopPage(), async ({ t, site, tab }) => {
      const code = `code=document.body.append('News'); tool('extra', () => 1)`;
      assertEnded(await approveAfter(t, await tab.call(...call), () => tab.call('run', code)), 'done');
      assert.equal(runsOf(site)().length, 1);
    });
  }

  // Frameworks do this at every render.
  await scene('stands when the same definition is registered again', shopPage(), async ({ t, tab }) => {
    const pending = await tab.call('pay', 'to=Ana');
    assertDone(await approveAfter(t, pending, () => tab.call('run', 'code=offerPay()')), 'paid Ana');
  });

  await scene('of a form is void when a later call fills it', shopPage(), async ({ t, site, tab }) => {
    let later;
    const reply = await approveAfter(t, await tab.call('book', 'guest=Ana'), async () => {
      later = await tab.call('book', 'guest=Bo');
    });
    assertEnded(reply, 'denied', /void/);
    assertDone(await approveAfter(t, later, () => {}), 'booked Bo');
    assert.deepEqual(runsOf(site)(), ['booked Bo']);
  });

  const FRAMED = {
    '/': page(
      `document.querySelector('iframe').src = ${OTHER} + '/frame'`,
      '<iframe allow="tools"></iframe>',
    ),
    '/frame': shopPage(),
  };
  for (const code of ['location.reload()', `history.pushState(null, '', '/other-account')`]) {
    await scene(`in a frame names the frame's origin, and is void after ${code}`, FRAMED, async (scene) => {
      const { t, site, tab } = scene;
      const names = await tab.names();
      const named = (own) => names.find((name) => name.startsWith(`${own}~`));
      const pending = await tab.call(named('pay'), 'to=Ana');
      assert.equal(pending.question.origin, site.otherOrigin);
      const reply = await approveAfter(t, pending, () => tab.call(named('run'), `code=${code}`));
      assertEnded(reply, 'denied', /void/);
      assert.deepEqual(runsOf(site)(), []);
    });
  }
});
