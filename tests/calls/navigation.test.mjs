// What a tool that navigates gives back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  answer,
  assertDone,
  assertEnded,
  jsonLd,
  namesOf,
  notesOf,
  OTHER,
  PING,
  redirect,
  stage,
  tabOf,
} from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';

const ARRIVAL = page("tool('next', () => 'next ran')", '<p>Arrived</p>');
const going = (code, routes = {}, body = '') => ({
  '/': page(`${PING} tool('go', async () => { ${code} })`, body),
  '/next': ARRIVAL,
  ...routes,
});
const LEAVE = "location.href = '/next';";
const FOREVER = 'await new Promise(() => {});';

function assertArrived(reply, site, value = 'Arrived') {
  assertDone(reply, value);
  assert.equal(reply.url, site.url('/next'));
  assert.deepEqual(namesOf(reply.tools), ['next']);
}

test('a tool that navigates is done, with the new address, tools and text', async (t) => {
  const { scene } = await stage(t);
  const ways = {
    'location.href': LEAVE,
    'location.replace, never resolving': `location.replace('/next'); ${FOREVER}`,
    'a link': "document.querySelector('a').click();",
    'a link outside the document': "Object.assign(document.createElement('a'), { href: '/next' }).click();",
    'window.open on itself': "open('/next', '_self');",
    'form.submit()': 'document.forms[0].submit();',
    'a click on a submit button': `document.querySelector('button').click(); ${FOREVER}`,
    'a redirect chain': "location.href = '/a';",
    'a script on a page in between': "location.href = '/script';",
    'a meta refresh on a page in between': "location.href = '/meta';",
    'a second navigation that replaces the first': `location.href = '/hold/x'; ${LEAVE}`,
    'a detour through another origin': `location.href = ${OTHER} + '/bounce';`,
  };
  const routes = {
    '/a': redirect('/b', 301),
    '/b': redirect('/next', 307),
    '/script': page("location.replace('/next')", 'Wait'),
    '/meta': '<meta http-equiv="refresh" content="0;url=/next">Wait',
    '/bounce': page("location.replace('http://127.0.0.1:' + location.port + '/next')"),
  };
  const body = '<a href="/next">Next</a><form method="post" action="/next"><button>Go</button></form>';
  for (const [name, code] of Object.entries(ways)) {
    await scene(name, going(code, routes, body), async ({ site, tab }) => {
      assertArrived(await tab.call('go'), site);
      assertDone(await tab.call('next'), 'next ran');
      assert.equal(site.count('/next'), 1);
    });
  }

  const withValue = {
    'and returns a value': `${LEAVE} return VALUE;`,
    'from a timer after returning': `setTimeout(() => { ${LEAVE} }, 50); return VALUE;`,
    'from a timer of a second after returning': `setTimeout(() => { ${LEAVE} }, 1000); return VALUE;`,
    'from an animation frame after returning': `requestAnimationFrame(() => { ${LEAVE} }); return VALUE;`,
  };
  for (const [name, code] of Object.entries(withValue)) {
    await scene(name, going(code.replace('VALUE', "'1.10'")), async ({ site, tab }) =>
      assertArrived(await tab.call('go'), site, '1.10'),
    );
  }

  await scene('a reload', going(`location.reload(); ${FOREVER}`, {}, 'Home'), async ({ site, tab }) => {
    assertDone(await tab.call('go'), 'Home');
    assert.equal(site.count('/'), 2);
  });

  for (const code of ["history.pushState(null, '', '/#cart');", "location.hash = 'cart';"]) {
    await scene(`within the document: ${code}`, going(`${code} return 1;`), async ({ site, tab }) => {
      const reply = await tab.call('go');
      assertDone(reply, 1);
      assert.equal(reply.url, site.url('/#cart'));
      assert.equal(reply.tools, undefined);
    });
  }

  await scene(
    'a navigation that a router intercepts',
    going(`navigation.onnavigate = (event) => event.intercept(); ${LEAVE} return 'routed';`),
    async ({ site, tab }) => {
      const reply = await tab.call('go');
      assertDone(reply, 'routed');
      assert.equal(reply.url, site.url('/next'));
      assert.equal(site.count('/next'), 0);
    },
  );

  await scene('no navigation, so no url or tools', going(''), async ({ tab }) =>
    assert.deepEqual(await tab.call('go'), { code: 0, outcome: 'done', value: null }),
  );
});

test('the value of a navigation', async (t) => {
  const { me, scene } = await stage(t);
  const rewrite = 'document.scripts[0].textContent = \'{"status":"shipped"}\'';
  const fetched = `fetch('/data').then((r) => r.text()).then((textContent) => document.head.append(
    Object.assign(document.createElement('script'), { type: 'application/ld+json', textContent })))`;
  const destinations = {
    'JSON-LD blocks in order, without malformed ones': [
      `<meta charset="utf-8">${jsonLd({ año: 'sí' })}<script type="application/ld+json">{oops</script>${jsonLd([2])}`,
      [{ año: 'sí' }, [2]],
    ],
    'JSON-LD as a script left it': [page(rewrite, jsonLd({ status: '' })), [{ status: 'shipped' }]],
    'JSON-LD that a script fetched': [page(fetched), [{ late: true }]],
    'text without scripts, styles and hidden parts': [
      page('', '<style>p{}</style><p>Shown</p><p hidden>No</p>'),
      'Shown',
    ],
    'text that a script fetched': [
      page(
        "fetch('/data').then((r) => r.json()).then(({ late }) => { document.body.textContent = late; })",
        'Loading',
      ),
      'true',
    ],
    'text in a web component': [
      page(
        "document.querySelector('div').attachShadow({ mode: 'open' }).innerHTML = '<p>Order 7</p>'",
        '<div></div>',
      ),
      'Order 7',
    ],
    'plain text': [answer(200, 'a <b> c', { 'content-type': 'text/plain' }), 'a <b> c'],
    'a page that allows no scripts': [
      answer(200, 'Strict', { 'content-security-policy': "default-src 'none'" }),
      'Strict',
    ],
    'a page that turns tools off': [answer(200, 'Off', { 'permissions-policy': 'tools=()' }), 'Off'],
    'a page that opens with an alert': [page("alert('Thanks')", 'Saved'), 'Saved'],
    'a page that isolates its window': [
      answer(200, 'Alone', { 'cross-origin-opener-policy': 'same-origin' }),
      'Alone',
    ],
  };
  for (const [name, [next, value]] of Object.entries(destinations)) {
    await scene(name, going(LEAVE, { '/next': next, '/data': '{"late":true}' }), async ({ tab }) =>
      assertDone(await tab.call('go'), value),
    );
  }

  await scene(
    'JSON-LD keeps its digits',
    going(LEAVE, { '/next': '<script type="application/ld+json">{"id":12345678901234567890}</script>' }),
    async ({ tab }) =>
      assert.match((await me.run('call', tab.handle, 'go', '--json')).stdout, /12345678901234567890/),
  );

  await scene(
    'a page whose image never loads',
    going(LEAVE, { '/next': page(PING, '<p>Ready</p><img alt="" src="/hold/image">') }),
    async ({ tab }) => assertDone(await tab.call('go', '--wait', '3'), 'Ready'),
  );

  const MAIL = page("tool('next', () => 1)", `Secret ${jsonLd('Secret')}`);
  const elsewhere = {
    '/mail': MAIL,
    '/refused': answer(403, 'Secret'),
    '/away': (request, response) =>
      redirect(`http://localhost:${request.socket.localPort}/mail`)(request, response),
  };
  for (const target of [`${OTHER} + '/mail'`, "'/away'"]) {
    await scene(
      `nothing of another origin: ${target}`,
      going(`location.href = ${target};`, elsewhere),
      async ({ site, tab }) => {
        const reply = await tab.call('go');
        assertDone(reply, null);
        assert.equal(reply.url, `${site.otherOrigin}/mail`);
        assert.equal(reply.tools[0].origin, site.otherOrigin);
        assert.match(notesOf(reply), /another origin/);
        assert.doesNotMatch(JSON.stringify(reply), /Secret/);
        assertDone(await tab.call('next'), 1);
      },
    );
  }
  await scene(
    "nothing of another origin's error page",
    going(`location.href = ${OTHER} + '/refused';`, elsewhere),
    async ({ tab }) => {
      const reply = await tab.call('go');
      assertEnded(reply, 'failed', /403/);
      assert.doesNotMatch(JSON.stringify(reply), /Secret/);
    },
  );

  const tabs = {
    'window.open': "open('/next');",
    'window.open with noopener': "open('/next', '_blank', 'noopener');",
    'a link to a new tab': "document.querySelector('a').click();",
    'a blank tab that gets its address later':
      "const tab = open(); await fetch('/signal/x'); tab.location = '/next';",
  };
  for (const [name, code] of Object.entries(tabs)) {
    await scene(name, going(code, {}, '<a href="/next" target="_blank">Next</a>'), async ({ site, tab }) => {
      const reply = await tab.call('go');
      assertArrived(reply, site);
      assert.notEqual(reply.page, tab.handle);
      assertDone(await tabOf(me, reply.page).call('next'), 'next ran');
      assertDone(await tab.call('ping'), 'pong');
      await me.run('close', reply.page);
    });
  }
  await scene(
    'a new tab of another origin',
    going(`open(${OTHER} + '/mail');`, elsewhere),
    async ({ site, tab }) => {
      const reply = await tab.call('go');
      assertDone(reply, null);
      assert.equal(reply.url, `${site.otherOrigin}/mail`);
      assertDone(await tabOf(me, reply.page).call('next'), 1);
    },
  );
});
