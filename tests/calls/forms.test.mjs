// Form tools: what is sent, and what comes back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertDone, assertEnded, form, namesOf, redirect, stage, tabOf } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';

const echo = (request, response) =>
  response
    .writeHead(200, { 'content-type': 'text/plain' })
    .end(`${request.method} ${request.body || request.url}`);
const handling = (code, controls, setup = '') =>
  page(
    `const form = document.forms[0]; ${setup}
    form.addEventListener('submit', (event) => { event.preventDefault(); ${code} });`,
    form('send', 'action="/echo" method="post"', controls),
  );
const RESPOND = 'event.respondWith(Object.fromEntries(new FormData(form)));';

test('a form that navigates', async (t) => {
  const { me, scene } = await stage(t);
  const POST = 'method="post" action="/echo"';
  const forms = {
    GET: [form('send', 'action="/echo"'), 'GET /echo?q=a%C3%B1o'],
    POST: [form('send', POST), 'POST q=a%C3%B1o'],
    'POST, then a redirect': [form('send', 'method="post" action="/303"'), 'GET /echo'],
    'POST, repeated by a 307': [form('send', 'method="post" action="/307"'), 'POST q=a%C3%B1o'],
    'with a hidden token and a named button': [
      form(
        'send',
        POST,
        '<input type="hidden" name="token" value="t"><input name="q"><button name="do" value="buy"></button>',
      ),
      'POST token=t&q=a%C3%B1o&do=buy',
    ],
    'with controls that hide its own properties': [
      form(
        'send',
        POST,
        `<input name="q">${['action', 'elements', 'submit', 'id'].map((name) => `<input name="${name}">`).join('')}`,
      ),
      'POST q=a%C3%B1o&action=&elements=&submit=&id=',
    ],
    'into a named frame': [
      `${form('send', `${POST} target="out"`)}<iframe name="out"></iframe>`,
      'POST q=a%C3%B1o',
    ],
    'by submit() after a check on the server': [
      form(
        'send',
        `${POST} onsubmit="event.preventDefault(); fetch('/signal/check').then(() => this.submit())"`,
      ),
      'POST q=a%C3%B1o',
    ],
    'by a handler that sets the address': [
      form('send', 'onsubmit="event.preventDefault(); location.href = \'/echo?by=script\'"'),
      'GET /echo?by=script',
    ],
  };
  const routes = { '/echo': echo, '/303': redirect('/echo', 303), '/307': redirect('/echo', 307) };
  for (const [name, [html, value]] of Object.entries(forms)) {
    await scene(name, { '/': page('', html), ...routes }, async ({ site, tab }) => {
      assertDone(await tab.call('send', 'q=año'), value);
      assert.equal(site.count('/echo'), 1);
    });
  }

  await scene(
    'to another origin',
    {
      '/': page(
        "document.forms[0].action = 'http://localhost:' + location.port + '/echo'",
        form('send', POST),
      ),
      ...routes,
    },
    async ({ site, tab }) => {
      const reply = await tab.call('send', 'q=1');
      assertDone(reply, null);
      assert.equal(reply.url, `${site.otherOrigin}/echo`);
      assert.equal((await site.requested('/echo')).body, 'q=1');
    },
  );

  await scene(
    'to a new tab',
    { '/': page('', form('send', `${POST} target="_blank"`)), ...routes },
    async ({ site, tab }) => {
      const reply = await tab.call('send', 'q=1');
      assertDone(reply, 'POST q=1');
      assert.equal((await tabOf(me, reply.page).list()).url, site.url('/echo'));
      assert.deepEqual(await tab.names(), ['send']);
    },
  );

  await scene(
    'twice at once, back to the same form',
    {
      '/': (request, response) =>
        response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(page('', `<p>Got ${request.body}</p>${form('send', 'method="post"')}`)),
    },
    async ({ site, tab }) => {
      const replies = await Promise.all(['a', 'b'].map((q) => tab.call('send', `q=${q}`)));
      for (const reply of replies) assertEnded(reply, 'done');
      assert.deepEqual(
        replies.map(({ value }) => value.match(/q=./)?.[0]),
        ['q=a', 'q=b'],
      );
      assert.equal(site.count('/'), 3);
    },
  );
});

test('a form that answers with respondWith', async (t) => {
  const { scene } = await stage(t);
  const LATER = "event.respondWith(fetch('/signal/x').then(() => { CHANGE; return { q: '1.10' }; }));";
  const changes = {
    'resets it': 'form.reset()',
    'removes it': 'form.remove()',
    'disables its controls': 'for (const control of form.elements) control.disabled = true',
    'adds a control': "form.insertAdjacentHTML('beforeend', '<input name=more>')",
    'replaces the whole body': "document.body.innerHTML = 'Thanks'",
  };
  for (const [name, change] of Object.entries(changes)) {
    for (const [when, code] of [
      ['at once', `${RESPOND} ${change}`],
      ['later', LATER.replace('CHANGE', change)],
    ]) {
      await scene(`and ${name} ${when}`, handling(code), async ({ tab }) =>
        assertDone(await tab.call('send', 'q=1.10'), { q: '1.10' }),
      );
    }
  }

  await scene(
    'and resets it first',
    handling('const { value } = form.q; form.reset(); event.respondWith(value);'),
    async ({ tab }) => assertDone(await tab.call('send', 'q=kept'), 'kept'),
  );

  await scene(
    'with each kind of ending',
    handling(`event.respondWith({
      rejects: () => Promise.reject(new Error('sold out')),
      reports: () => ({ isError: true, content: [{ type: 'text', text: 'card declined' }] }),
      symbol: () => Symbol(),
      agent: () => event.agentInvoked,
      empty: () => '',
    }[form.q.value]());`),
    async ({ tab }) => {
      assertEnded(await tab.call('send', 'q=rejects'), 'failed', /sold out/);
      assertEnded(await tab.call('send', 'q=reports'), 'failed', /card declined/);
      assertEnded(await tab.call('send', 'q=symbol'), 'failed', /did finish/);
      assertDone(await tab.call('send', 'q=agent'), true);
      assertDone(await tab.call('send', 'q=empty'), '');
    },
  );

  await scene(
    'and then navigates',
    {
      '/': handling("event.respondWith('saved'); location.href = '/next';"),
      '/next': page("tool('next', () => 1)"),
    },
    async ({ tab }) => {
      const reply = await tab.call('send');
      assertDone(reply, 'saved');
      assert.deepEqual(namesOf(reply.tools), ['next']);
    },
  );

  await scene(
    'to each of several calls at once',
    handling("const { value } = form.q; event.respondWith(fetch('/signal/sent').then(() => value));"),
    async ({ site, tab }) => {
      const values = ['a', 'b', 'c', 'd'];
      const replies = await Promise.all(values.map((value) => tab.call('send', `q=${value}`)));
      for (const [index, reply] of replies.entries()) assertDone(reply, values[index]);
      assert.equal(site.count('/signal/sent'), values.length);
    },
  );

  await scene(
    'only when the input keeps its constraints',
    handling(
      `fetch('/signal/sent'); ${RESPOND}`,
      '<input name="mail" type="email" required><input name="n" type="number" min="1">',
    ),
    async ({ site, tab }) => {
      assertEnded(await tab.call('send', 'mail=nobody'), 'invalid', /mail/);
      assertEnded(await tab.call('send', 'mail=a@b.c', 'n=0'), 'invalid', /\bn\b/);
      assertEnded(await tab.call('send', 'mail=a@b.c', 'extra=1'), 'invalid', /extra/);
      assertEnded(await tab.call('send'), 'invalid', /mail/);
      assert.equal(site.count('/signal/sent'), 0);
      assertDone(await tab.call('send', 'mail=a@b.c', 'n=2'), { mail: 'a@b.c', n: '2' });
    },
  );

  await scene(
    'with an option that was added after it registered',
    handling(
      RESPOND,
      '<select name="size"><option>S</option><option>M</option></select>',
      "tool('restock', () => { form.size.add(new Option('L')); form.size.remove(0); });",
    ),
    async ({ tab }) => {
      const { tools } = await tab.call('restock');
      assert.deepEqual(tools?.find(({ name }) => name === 'send').inputSchema.properties.size.enum, [
        'M',
        'L',
      ]);
      assertDone(await tab.call('send', 'size=L'), { size: 'L' });
      assertEnded(await tab.call('send', 'size=S'), 'invalid');
    },
  );

  await scene(
    'when filling one control enables another',
    handling(
      RESPOND,
      '<input name="gift" type="checkbox" onchange="form.note.disabled = !checked"><input name="note" disabled value="hi">',
    ),
    async ({ tab }) => assertDone(await tab.call('send', 'gift=true'), { gift: 'on', note: 'hi' }),
  );

  await scene(
    'when filling a control enables its button',
    page(
      `document.forms[0].onsubmit = (event) => { event.preventDefault(); event.respondWith('sent'); };`,
      '<form toolname="send" tooldescription="d" toolautosubmit oninput="this.lastChild.disabled = false"><input name="q"><button disabled></button></form>',
    ),
    async ({ tab }) => assertDone(await tab.call('send', 'q=1'), 'sent'),
  );

  const inner = form('send', 'onsubmit="event.preventDefault(); event.respondWith(this.q.value)"');
  for (const mode of ['open', 'closed']) {
    const pages = {
      scripted: page(
        `document.querySelector('div').attachShadow({ mode: '${mode}' }).innerHTML = \`${inner}\``,
        '<div></div>',
      ),
      declared: page('', `<div><template shadowrootmode="${mode}">${inner}</template></div>`),
    };
    for (const [how, html] of Object.entries(pages)) {
      await scene(`inside a ${how} ${mode} shadow root`, html, async ({ tab }) => {
        assert.equal(tab.opened.tools[0].kind, 'form');
        assertDone(await tab.call('send', 'q=1.10'), '1.10');
      });
    }
  }
});
