// Ordinary habits of forms and scripts that could make a call do more, or claim more, than was asked.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  answer,
  assertDone,
  assertEnded,
  form,
  notesOf,
  OTHER,
  PING,
  patient,
  stage,
} from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';

const POST = 'method="post" action="/echo"';
const echo = (request, response) =>
  response.writeHead(200, { 'content-type': 'text/plain' }).end(request.body);
const siteOf = (body, script = PING) => ({ '/': page(script, body), '/echo': echo });
/** A form tool that a person submits. */
const manual = (controls) => `<form toolname="send" tooldescription="Test form." ${POST}>${controls}</form>`;
const posted = (site) => site.requests.filter(({ method }) => method === 'POST').map(({ path }) => path);

test('what a form sends', async (t) => {
  const { scene } = await stage(t);

  const numbers = ['amount', 'lat', 'account']
    .map((name) => `<input name="${name}" type="number" step="any">`)
    .join('');
  const exact = ['amount=12345.67', 'lat=51.507351', 'account=3001234567'];
  await scene('numbers keep every digit', siteOf(form('send', POST, numbers)), async ({ tab }) => {
    assertDone(await tab.call('send', ...exact), exact.join('&'));
  });
  await scene(
    'approved numbers keep every digit',
    siteOf(manual(`${numbers}<button></button>`)),
    async ({ tab }) => {
      assertDone(await tab.call('send', ...exact, '--yes'), exact.join('&'));
    },
  );

  const limited = `<input name="r" type="range" min="1" max="10" step="3"><input name="line">
    <input name="short" maxlength="3"><input name="long" minlength="5">`;
  await scene(
    'a value that a control cannot hold is refused',
    siteOf(form('send', POST, limited)),
    async ({ site, tab }) => {
      for (const input of [{ r: 5 }, { line: 'a\nb' }, { short: 'abcdef' }, { long: 'a' }]) {
        const reply = await tab.call('send', '--input', JSON.stringify(input));
        assertEnded(reply, 'invalid', new RegExp(`\\b${Object.keys(input)[0]}\\b`));
      }
      assert.deepEqual(posted(site), []);
      assertDone(await tab.call('send', 'r=4', 'short=abc', 'long=abcde'), 'r=4&line=&short=abc&long=abcde');
    },
  );

  const extras = '<input name="to" type="email"><input name="insure" type="checkbox"><input name="note">';
  await scene(
    'an invalid call leaves nothing for the next',
    siteOf(form('send', POST, extras)),
    async ({ tab }) => {
      assertEnded(await tab.call('send', 'to=bad', 'insure=true', 'note=first'), 'invalid');
      assertDone(await tab.call('send', 'to=a@b.c'), 'to=a%40b.c&note=');
    },
  );

  for (const submit of ['submit()', 'requestSubmit()', "querySelector('button').click()"]) {
    const eager = manual(
      `<select name="plan" onchange="this.form.${submit}"><option>a<option>b</select><button></button>`,
    );
    await scene(`a field that calls ${submit} waits for approval`, siteOf(eager), async ({ site, tab }) => {
      assertEnded(await tab.call('send', 'plan=b'), 'pending');
      assertDone(await tab.call('ping'), 'pong');
      assert.deepEqual(posted(site), []);
    });
    await scene(
      `a field that calls ${submit} sends once when approved`,
      siteOf(eager),
      async ({ site, tab }) => {
        assertDone(await tab.call('send', 'plan=b', '--yes'), 'plan=b');
        assert.deepEqual(posted(site), ['/echo']);
      },
    );
  }

  const soldOut = manual(
    '<input name="q"><button disabled>Pay</button><button formaction="/delete">Delete</button>',
  );
  await scene('a disabled default button is not passed over', siteOf(soldOut), async ({ site, tab }) => {
    assertEnded(await tab.call('send', 'q=1', '--yes'), 'invalid', /disabled/);
    assert.deepEqual(posted(site), []);
  });

  const scripted = manual(`<input name="q">
    <button onclick="event.preventDefault(); fetch('/signal/pay', { method: 'POST' })">Pay</button>`);
  await scene("approval runs the button's click handler", siteOf(scripted), async ({ site, tab }) => {
    assertEnded(await tab.call('send', 'q=1', '--yes'), 'done');
    await site.requested('/signal/pay');
    assert.deepEqual(posted(site), ['/signal/pay']);
  });
});

test('what is said of a form', async (t) => {
  const { me, scene } = await stage(t);

  for (const [name, handler, note] of [
    ['a dismissed confirm', "return confirm('Sure?')", /dismissed/],
    ['a handler that throws', "event.preventDefault(); throw new Error('boom')", /no result/],
  ]) {
    await scene(
      `${name} is not a submission`,
      siteOf(form('send', `${POST} onsubmit="${handler}"`)),
      async ({ site }) => {
        // A one-shot call, because nobody is there to answer its questions.
        const notes = notesOf(await me.json('call', site.url(), 'send', ...patient('q=1')));
        assert.match(notes, note);
        assert.doesNotMatch(notes, /was submitted/);
        assert.deepEqual(posted(site), []);
      },
    );
  }

  const expiring = {
    '/': page(
      "onload = () => fetch('/hold/expiry').then(() => { location.href = '/login'; });",
      form(
        'pay',
        `onsubmit="event.preventDefault(); event.respondWith(new Promise(() => fetch('/signal/paying')))"`,
      ),
    ),
    '/login': 'Session expired.',
  };
  await scene("the page's own navigation is not the answer", expiring, async ({ site, tab }) => {
    const paying = tab.call('pay', 'q=1');
    await site.requested('/signal/paying');
    await tab.list('--wait', '0');
    await site.release('/hold/expiry');
    assertEnded(await paying, 'unknown');
  });

  const worker = `onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => event.respondWith(fetch(event.request));`;
  const controlled = `const ready = new Promise((resolve) => { navigator.serviceWorker.oncontrollerchange = resolve; });
    navigator.serviceWorker.register('/worker.js');
    tool('ready', () => ready.then(() => true));`;
  const dropping = {
    '/': page(controlled, form('send', 'method="post" action="/drop"')),
    '/worker.js': answer(200, worker, { 'content-type': 'text/javascript' }),
    '/drop': (request) => request.socket.destroy(),
  };
  await scene('a POST lost behind a service worker may have arrived', dropping, async ({ site, tab }) => {
    assertDone(await tab.call('ready'), true);
    assertEnded(await tab.call('send', 'q=1'), 'unknown');
    assert.ok(site.count('/drop') > 0);
  });
});

test('scripts beside a call', async (t) => {
  const { scene } = await stage(t);

  const lateQuestion = page(`
    let go;
    const asked = Promise.withResolvers();
    tool('remove', () => {
      const timer = setInterval(() => {
        if (!go) return;
        clearInterval(timer);
        asked.resolve(confirm('Delete the account?'));
      }, 200);
      return 'later';
    });
    tool('other', () => { go = true; return asked.promise; });`);
  await scene("--yes does not answer an earlier call's question", lateQuestion, async ({ tab }) => {
    assertDone(await tab.call('remove'), 'later');
    assertDone(await tab.call('other', '--yes'), false);
  });

  // The script stays busy until the server lets it go, which is after the other call has been given up.
  const busy = page(`
    tool('hang', () => new Promise(() => fetch('/signal/hanging')));
    tool('transfer', () => {
      for (let status; status !== 200; ) {
        const request = new XMLHttpRequest();
        request.open('GET', '/gate', false);
        request.send();
        status = request.status;
      }
      return 'credited';
    });`);
  await scene("one call's end does not stop another's script", { '/': busy }, async ({ site, tab }) => {
    const hanging = tab.call('hang', '--timeout', '2');
    await site.requested('/signal/hanging');
    const transfer = tab.call('transfer');
    await site.requested('/gate');
    assertEnded(await hanging, 'unknown');
    // A second call that runs out of time outlasts any grace given to the first.
    await tab.call('hang', '--timeout', '1');
    site.routes['/gate'] = 'open';
    assertDone(await transfer, 'credited');
  });

  const prototypeJs = `Array.prototype.toJSON = function () { return '[' + this.join(', ') + ']'; }; ${PING}`;
  await scene(
    'a toJSON on every array hides no tool',
    siteOf(form('send', POST), prototypeJs),
    async ({ tab }) => {
      assert.deepEqual((await tab.names()).sort(), ['ping', 'send']);
      assertDone(await tab.call('send', 'q=1'), 'q=1');
    },
  );

  const elsewhere = {
    '/': page(`tool('leave', () => { location.href = ${OTHER} + '/mail'; });`),
    '/mail': '<script>alert("Your code is secret-code")</script>Mail',
  };
  await scene("another origin's dialog is not quoted", elsewhere, async ({ tab }) => {
    const reply = await tab.call('leave');
    assertEnded(reply, 'done');
    assert.doesNotMatch(JSON.stringify(reply), /secret-code/);
  });

  const opaque = page(`tool('Response', () => fetch('/missing'));
    for (const Kind of [Blob, FormData, URLSearchParams, ArrayBuffer]) tool(Kind.name, () => new Kind());`);
  await scene('an object with no JSON form is not passed off as {}', opaque, async ({ tab }) => {
    for (const name of ['Response', 'Blob', 'FormData', 'URLSearchParams', 'ArrayBuffer'])
      assertEnded(await tab.call(name), 'failed', new RegExp(`${name} has no JSON form`));
  });
});
