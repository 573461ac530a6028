import assert from 'node:assert/strict';
import test from 'node:test';
import { stageOpen } from '../lib/stage.mjs';

const FORMS = `
  <form id="order" toolname="order" tooldescription="Orders a pizza." toolautosubmit>
    <input name="zip" required toolparamdescription="Código postal.">
    <input name="email" type="email">
    <input name="count" type="number" min="1" max="9">
    <input name="spicy" type="checkbox">
    <select name="size"><option>S</option><option>M</option></select>
    <button>Order</button>
  </form>
  <form id="contact" toolname="contact" tooldescription="Sends a message.">
    <textarea name="message"></textarea><button>Send</button>
  </form>`;

const SCRIPT = `
  let submissions = 0;
  tool('submissions', () => submissions);
  addEventListener('submit', (event) => {
    event.preventDefault();
    submissions++;
    const fields = Object.fromEntries(new FormData(event.target));
    if (fields.zip === 'far') event.respondWith(Promise.reject(new Error('Too far: año 1.10')));
    else if (fields.zip === 'price') event.respondWith(Promise.resolve('1.10'));
    else event.respondWith(Promise.resolve({ fields, byAgent: event.agentInvoked }));
  });`;

test('a form tool', async (t) => {
  const { tab } = await stageOpen(t, SCRIPT, FORMS);
  const submissions = async () => (await tab.call('submissions')).value;

  await t.test('is listed with a schema made from its fields', () => {
    const { kind, description, inputSchema } = tab.tools.find(({ name }) => name === 'order');
    assert.deepEqual([kind, description, inputSchema.required], ['form', 'Orders a pizza.', ['zip']]);
    const { zip, count, spicy, size } = inputSchema.properties;
    assert.deepEqual([zip.type, zip.description], ['string', 'Código postal.']);
    assert.deepEqual([count.type, spicy.type, size.enum], ['number', 'boolean', ['S', 'M']]);
  });

  await t.test('is filled and submitted once, as by an agent', async () => {
    const reply = await tab.call('order', 'zip=01234', 'count=2', 'spicy=true', 'size=M');
    const fields = { zip: '01234', email: '', count: '2', spicy: 'on', size: 'M' };
    assert.deepEqual(reply, { code: 0, outcome: 'done', value: { fields, byAgent: true } });
    assert.equal(await submissions(), 1);
  });

  await t.test('answers and fails in the exact words of the page', async () => {
    assert.equal((await tab.call('order', 'zip=price')).value, '1.10');
    const { code, outcome, error } = await tab.call('order', 'zip=far');
    assert.deepEqual([code, outcome, error], [1, 'failed', 'Too far: año 1.10']);
  });

  await t.test('is not submitted against its schema or its constraints', async () => {
    const before = await submissions();
    for (const [args, field] of [
      [[], /zip/],
      [['zip=1', 'count=10'], /count/],
      [['zip=1', 'size=XL'], /size/],
      [['zip=1', 'email=nobody'], /email/],
    ]) {
      const { code, outcome, error } = await tab.call('order', ...args);
      assert.deepEqual([code, outcome], [2, 'invalid'], args.join(' '));
      assert.match(error, field);
    }
    assert.equal(await submissions(), before);
  });

  await t.test('without toolautosubmit is sent with --yes, and otherwise waits for a person', async () => {
    const sent = await tab.call('contact', 'message=año', '--yes');
    assert.deepEqual([sent.outcome, sent.value?.fields], ['done', { message: 'año' }]);
    const before = await submissions();
    const { code, outcome } = await tab.call('contact', 'message=again');
    assert.deepEqual([code, outcome], [5, 'pending']);
    assert.equal(await submissions(), before);
  });
});
