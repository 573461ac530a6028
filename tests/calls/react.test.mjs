// Values reach the state of a real React app, which ignores what is only written to its controls.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { build } from 'esbuild';
import { answer, assertDone, namesOf, stage } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';
import { ROOT } from '../lib/toolpage.mjs';

const APP = `
import { StrictMode, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

const BLANK = { who: '', note: '', count: '1', size: 'S', sides: [], gift: false, ship: 'post', extras: [] };
const described = (toolname) => ({ toolname, tooldescription: 'Test form.', toolautosubmit: '' });
function respond(event, value) {
  event.preventDefault();
  event.nativeEvent.respondWith(Promise.resolve(value));
}

function Order() {
  const [order, setOrder] = useState(BLANK);
  const set = (change) => setOrder({ ...order, ...change });
  const bind = (name) => ({ name, value: order[name], onChange: ({ target }) => set({ [name]: target.value }) });
  const toggle = (extra) => set({ extras: order.extras.includes(extra) ? order.extras.filter((each) => each !== extra) : [...order.extras, extra] });
  return <form {...described('order')} onSubmit={(event) => respond(event, order)}>
    <input {...bind('who')} /><textarea {...bind('note')} /><input type="number" {...bind('count')} />
    <select {...bind('size')}><option>S</option><option>L</option></select>
    <select multiple {...bind('sides')} onChange={({ target }) => set({ sides: [...target.selectedOptions].map(({ value }) => value) })}>
      <option>rice</option><option>salad</option></select>
    <input type="checkbox" name="gift" checked={order.gift} onChange={({ target }) => set({ gift: target.checked })} />
    {['post', 'air'].map((way) => <input key={way} type="radio" {...bind('ship')} value={way} checked={order.ship === way} />)}
    {['egg', 'ham'].map((extra) => <input key={extra} type="checkbox" name="extras" value={extra} checked={order.extras.includes(extra)} onChange={() => toggle(extra)} />)}
    <button>Order</button>
  </form>;
}

function Signup() {
  const [mail, setMail] = useState('');
  const [sent, setSent] = useState(false);
  if (sent) return <p>Thanks</p>;
  return <form {...described('signup')} onSubmit={(event) => { respond(event, mail); setSent(true); }}>
    <input name="mail" value={mail} onChange={({ target }) => setMail(target.value)} /><button disabled={!mail}>Join</button>
  </form>;
}

function useTool(name, execute) {
  useEffect(() => {
    const controller = new AbortController();
    tool(name, execute, {}, { signal: controller.signal }).catch(() => {});
    return () => controller.abort();
  });
}

function Checkout() {
  useTool('pay', () => 'paid');
}

function Counter() {
  const [count, setCount] = useState(0);
  useTool('add', () => { setCount(count + 1); return count + 1; });
  return count >= 3 && <Checkout />;
}

createRoot(document.querySelector('main')).render(<StrictMode><Order /><Signup /><Counter /></StrictMode>);
`;

test('a React app', async (t) => {
  const { scene } = await stage(t);
  const { outputFiles } = await build({
    stdin: { contents: APP, loader: 'jsx', resolveDir: ROOT },
    bundle: true,
    write: false,
    jsx: 'automatic',
  });
  const routes = {
    '/': page('', '<main></main><script defer src="/app.js"></script>'),
    '/app.js': answer(200, outputFiles[0].text, { 'content-type': 'text/javascript' }),
  };
  const blank = {
    who: '',
    note: '',
    count: '1',
    size: 'S',
    sides: [],
    gift: false,
    ship: 'post',
    extras: [],
  };
  const full = {
    who: 'Ana',
    note: 'a\nb',
    count: 3,
    size: 'L',
    sides: ['rice', 'salad'],
    gift: true,
    ship: 'air',
    extras: ['egg', 'ham'],
  };
  const order = (tab, input) => tab.call('order', '--input', JSON.stringify(input));

  await scene('gets each kind of control alone', routes, async ({ tab }) => {
    const state = { ...blank };
    for (const [name, value] of Object.entries(full)) {
      state[name] = name === 'count' ? `${value}` : value;
      assertDone(await order(tab, { [name]: value }), state);
    }
  });

  await scene('gets all at once, again, and back to blank', routes, async ({ tab }) => {
    assertDone(await order(tab, full), { ...full, count: '3' });
    assertDone(await order(tab, full), { ...full, count: '3' });
    assertDone(await order(tab, { ...blank, count: 1 }), blank);
  });

  await scene('delivers the value of a form that unmounts', routes, async ({ tab }) => {
    const reply = await tab.call('signup', 'mail=a@b.c');
    assertDone(reply, 'a@b.c');
    assert.deepEqual(namesOf(reply.tools), ['add', 'order']);
  });

  await scene(
    'runs the tool of the latest render, and reports those that it mounts',
    routes,
    async ({ tab }) => {
      for (const count of [1, 2])
        assert.deepEqual(await tab.call('add'), { code: 0, outcome: 'done', value: count });
      assert.deepEqual(namesOf((await tab.call('add')).tools), ['add', 'order', 'pay', 'signup']);
    },
  );
});
