// Things that real sites do around a call.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answer, assertDone, assertEnded, form, namesOf, PING, patient, stage } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { user } from '../lib/toolpage.mjs';

const NEXT = page("tool('next', () => 1)", 'Arrived');
const script = (text) => answer(200, text, { 'content-type': 'text/javascript' });
const RESPONDS =
  'onsubmit="event.preventDefault(); event.respondWith(Object.fromEntries(new FormData(this)))"';

test('forms', async (t) => {
  const { scene } = await stage(t);
  const SIZES = '<option>S</option><option>L</option>';

  await scene(
    'a select that submits on change is sent once',
    {
      '/': page(
        '',
        form(
          'sort',
          'action="/next" method="post"',
          `<select name="size" onchange="form.submit()">${SIZES}</select>`,
        ),
      ),
      '/next': NEXT,
    },
    async ({ site, tab }) => {
      assertDone(await tab.call('sort', 'size=L'), 'Arrived');
      assert.equal(site.count('/next'), 1);
    },
  );

  await scene(
    'a select that fills another',
    page(
      '',
      form(
        'send',
        RESPONDS,
        `<select name="size" onchange="form.fit.innerHTML = '<option>wide</option>'">${SIZES}</select><select name="fit"><option>slim</option></select>`,
      ),
    ),
    async ({ tab }) => {
      const reply = await tab.call('send', 'size=L');
      assertDone(reply, { size: 'L', fit: 'wide' });
      assert.deepEqual(reply.tools?.[0].inputSchema.properties.fit.enum, ['wide']);
    },
  );

  await scene(
    "the page's own validation message",
    page(
      '',
      form(
        'send',
        RESPONDS,
        `<input name="code" oninput="setCustomValidity(value === 'ok' ? '' : 'Unknown coupon')">`,
      ),
    ),
    async ({ tab }) => {
      assertEnded(await tab.call('send', 'code=no'), 'invalid', /Unknown coupon/);
      assertDone(await tab.call('send', 'code=ok'), { code: 'ok' });
    },
  );

  await scene(
    "a checkbox's click handler does not undo it",
    page(
      '',
      form(
        'send',
        RESPONDS,
        `<div onclick="if (event.target === this) firstChild.click()"><input type="checkbox" name="terms"></div>`,
      ),
    ),
    async ({ tab }) => assertDone(await tab.call('send', 'terms=true'), { terms: 'on' }),
  );

  await scene(
    'a framework that takes every submit on the window',
    page(
      `addEventListener('submit', (event) => { event.stopImmediatePropagation(); event.preventDefault(); event.respondWith('taken'); }, true);`,
      form('send'),
    ),
    async ({ tab }) => assertDone(await tab.call('send'), 'taken'),
  );

  await scene(
    'a framework that fetches the next page and swaps it in',
    {
      '/': page(
        `onsubmit = async (event) => {
        event.preventDefault();
        const html = await (await fetch('/step', { method: 'POST' })).text();
        history.pushState(null, '', '/step'); document.body.innerHTML = html; };`,
        form('first'),
      ),
      '/step': form('second'),
    },
    async ({ site, tab }) => {
      const reply = await tab.call('first');
      assertEnded(reply, 'done');
      assert.deepEqual([reply.url, namesOf(reply.tools)], [site.url('/step'), ['second']]);
    },
  );

  await scene(
    'a handler that throws, and so lets the form go',
    { '/': page('', form('send', 'action="/next" onsubmit="missing()"')), '/next': NEXT },
    async ({ tab }) => assertDone(await tab.call('send'), 'Arrived'),
  );

  await scene(
    'a form that the content security policy stops is not done',
    {
      '/': answer(200, page('', form('send', 'action="/next" method="post"')), {
        'content-security-policy': "form-action 'none'",
      }),
    },
    async ({ site, tab }) => {
      assert.match((await tab.call('send')).outcome, /failed|unknown/);
      assert.equal(site.count('/next'), 0);
    },
  );

  await scene(
    'a form that ends at an HTTP login',
    {
      '/': page('', form('send', 'action="/next"')),
      '/next': answer(401, 'Sign in', { 'www-authenticate': 'Basic realm="shop"' }),
    },
    async ({ tab }) => assertEnded(await tab.call('send'), 'failed', /401/),
  );
});

test('scripts', async (t) => {
  const { scene } = await stage(t);

  await scene(
    'a service worker that answers navigations',
    {
      '/': page(
        `navigator.serviceWorker.register('/worker.js');
        tool('ready', () => navigator.serviceWorker.ready.then(() => 'ready'));`,
        form('send', 'action="/order" method="post"'),
      ),
      '/worker.js': script(
        `onfetch = (event) => event.request.method === 'POST' && event.respondWith(new Response('Offline', { status: 503 }));`,
      ),
    },
    async ({ tab }) => {
      assertDone(await tab.call('ready'), 'ready');
      assertEnded(await tab.call('send'), 'unknown', /503.*Offline/s);
    },
  );

  await scene(
    'a shared worker',
    {
      '/': page(
        "tool('ask', () => new Promise((resolve) => { new SharedWorker('/worker.js').port.onmessage = ({ data }) => resolve(data); }))",
      ),
      '/worker.js': script('onconnect = ({ ports }) => ports[0].postMessage(7)'),
    },
    async ({ tab }) => assertDone(await tab.call('ask'), 7),
  );

  for (const kind of ['prefetch', 'prerender']) {
    const rules = `<script type="speculationrules">{"${kind}":[{"urls":["/next"]}]}</script>`;
    await scene(
      `a destination with a ${kind} rule`,
      {
        '/': page("tool('go', async () => { await wait(500); location.href = '/next'; })", rules),
        '/next': NEXT,
      },
      async ({ tab }) => {
        assertDone(await tab.call('go'), 'Arrived');
        assertDone(await tab.call('next'), 1);
      },
    );
  }

  const harmless = {
    'a javascript: address': "location.href = 'javascript:void 0'",
    'a navigation that the page cancels':
      "navigation.onnavigate = (event) => event.preventDefault(); location.href = '/next'",
    'going back with nowhere to go': 'history.back()',
    'a print dialog': 'print()',
    'a blank tab that it writes to': "open().document.write('Receipt')",
    'a tab that closes itself': "open('/closes')",
  };
  for (const [name, code] of Object.entries(harmless)) {
    await scene(
      `${name} leaves the value and the page`,
      { '/': page(`${PING} tool('go', () => { ${code}; return 'kept'; })`), '/closes': page('close()') },
      async ({ tab }) => {
        assertDone(await tab.call('go'), 'kept');
        assertDone(await tab.call('ping'), 'pong');
      },
    );
  }

  await scene(
    'a document that rewrites itself',
    page(
      "tool('go', () => { document.open(); document.write('New'); document.close(); tool('next', () => 1); return 'kept'; })",
    ),
    async ({ tab }) => {
      assertDone(await tab.call('go'), 'kept');
      assertDone(await tab.call('next'), 1);
    },
  );
});

test('a one-shot call stays for a write that its tool did not wait for', async (t) => {
  const site = await serve(t, {
    '/': page(
      "tool('save', () => { fetch('/save', { method: 'POST', body: 'x'.repeat(5e6) }); return 'saving'; })",
    ),
    '/save': 'ok',
  });
  assertDone(await user(t).json('call', site.url(), ...patient('save')), 'saving');
  assert.equal((await site.requested('/save')).body.length, 5e6);
});
