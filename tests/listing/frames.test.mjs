// Tools in frames: which are listed, under what name and origin.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../lib/processes.mjs';
import { answer, assertDone, assertEnded, form, namesOf, notesOf, PING, stage } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';

const GUEST = page("tool('guest', () => location.host + location.search).catch(() => {});");
const frame = (src, attributes = 'allow="tools"') => `<iframe src="${src}" ${attributes}></iframe>`;
/** A route in whose HTML //home and //other are this server under two sites. */
const linked = (html, headers) => (request, response) => {
  const { localPort } = request.socket;
  const text = html
    .replaceAll('//home/', `//127.0.0.1:${localPort}/`)
    .replaceAll('//other/', `//localhost:${localPort}/`);
  answer(200, text, headers)(request, response);
};
const embedding = (body, routes = {}, script = '', headers = {}) => ({
  '/': linked(page(PING + script, body), headers),
  '/guest': GUEST,
  ...routes,
});
const framed = (tools) => tools.filter(({ name }) => name.includes('~'));
const guestsOf = (tab, count) =>
  eventually(async () => {
    const guests = framed((await tab.list()).tools);
    return guests.length === count && guests;
  });

test('frames that may have tools', async (t) => {
  const { scene, open } = await stage(t);
  const nested = (src) => ({ '/middle': linked(frame(src)) });
  const allowed = {
    'same-origin': [embedding(frame('/guest', '')), 'origin'],
    'cross-site with allow': [embedding(frame('//other/guest')), 'otherOrigin'],
    'cross-site inside same-origin': [
      embedding(frame('/middle', ''), nested('//other/guest')),
      'otherOrigin',
    ],
    'the top site inside a cross-site frame': [
      embedding(frame('//other/middle'), nested('//home/guest')),
      'origin',
    ],
    'sandboxed with its origin': [
      embedding(frame('/guest', 'sandbox="allow-scripts allow-same-origin"')),
      'origin',
    ],
    'in a declared closed shadow root': [
      embedding(`<div><template shadowrootmode="closed">${frame('//other/guest')}</template></div>`),
      'otherOrigin',
    ],
  };
  for (const [name, [routes, origin]] of Object.entries(allowed)) {
    await scene(name, routes, async ({ site, tab }) => {
      const [guest] = await guestsOf(tab, 1);
      assert.match(guest.name, /^guest~.+/);
      assert.equal(guest.origin, site[origin]);
      assertDone(await tab.call(guest.name), new URL(site[origin]).host);
    });
  }

  const inherited = {
    srcdoc: 'frame.srcdoc = html',
    'a blob': "frame.src = URL.createObjectURL(new Blob([html], { type: 'text/html' }))",
    'document.write': 'frame.contentDocument.write(html); frame.contentDocument.close()',
  };
  for (const [name, code] of Object.entries(inherited)) {
    const html = JSON.stringify(page("tool('guest', () => 1)")).replaceAll('</', '<\\/');
    await scene(
      `${name} has its parent's origin`,
      embedding(
        '<iframe></iframe>',
        {},
        `const frame = document.querySelector('iframe'); const html = ${html}; ${code}`,
      ),
      async ({ site, tab }) => {
        const [guest] = await guestsOf(tab, 1);
        assert.equal(guest.origin, site.origin);
        assertDone(await tab.call(guest.name), 1);
      },
    );
  }

  await scene(
    "a sandboxed frame does not pass for its address's origin",
    embedding(frame('/guest', 'sandbox="allow-scripts" allow="tools *"')),
    async ({ site, tab }) => {
      const [guest] = await guestsOf(tab, 1);
      assert.equal(guest.origin, 'null');
      assertDone(await tab.call(guest.name), new URL(site.origin).host);
    },
  );

  await scene(
    'open waits for a frame that has the only tools',
    { '/': linked(frame('//other/guest')), '/guest': GUEST },
    async ({ tab }) => {
      assert.equal(framed(tab.opened.tools).length, 1);
      assertEnded(await tab.call('guest', '--wait', '0'), 'invalid', /Did you mean guest~/);
    },
  );

  await scene(
    'twins are all reachable, under names that are the same in the next load',
    embedding(
      ['/slow?1', '/guest?2', '//other/guest?3'].map((src) => frame(src)).join(''),
      { '/slow': GUEST },
      "tool('guest', () => 'top');",
    ),
    async ({ site, tab }) => {
      async function answers(tab) {
        const names = namesOf(await guestsOf(tab, 3));
        return Object.fromEntries(
          await Promise.all(names.map(async (name) => [name, (await tab.call(name)).value])),
        );
      }
      const first = await answers(tab);
      assert.equal(new Set(Object.values(first)).size, 3);
      assertDone(await tab.call('guest'), 'top');
      // This time the first frame is the last to register.
      site.routes['/guest'] = page(
        "tool('guest', () => location.host + location.search).then(() => fetch('/signal/up'));",
      );
      site.routes['/slow'] = (...exchange) =>
        site.requested('/signal/up', 2).then(() => answer(200, GUEST)(...exchange));
      assert.deepEqual(await answers(await open(site.url())), first);
    },
  );
});

test('frames that may not', async (t) => {
  const { scene } = await stage(t);
  const TRIES = page(
    "tool('guest', () => 1).catch(() => {}).then(() => fetch('/signal/tried'));",
    form('send'),
  );
  const routes = (inner) => ({ '/guest': TRIES, '/middle': linked(inner ?? '') });
  const denied = {
    'cross-site without allow': embedding(frame('//other/guest', ''), routes()),
    "same-origin with tools 'none'": embedding(frame('/guest', `allow="tools 'none'"`), routes()),
    'allowed inside a frame that is not': embedding(
      frame('//other/middle', ''),
      routes(frame('//home/guest')),
    ),
    "allowed, against the top page's header": embedding(frame('//other/guest'), routes(), '', {
      'permissions-policy': 'tools=(self)',
    }),
    'allowed, against its own header': embedding(frame('//other/guest'), {
      '/guest': answer(200, TRIES, { 'permissions-policy': 'tools=()' }),
    }),
    'allowed, but gone on to another origin': embedding(
      frame('/middle'),
      routes(page("location.href = '//other/guest'")),
    ),
    'sandboxed without allow': embedding(frame('/guest', 'sandbox="allow-scripts"'), routes()),
  };
  for (const [name, pages] of Object.entries(denied)) {
    await scene(name, pages, async ({ site, tab }) => {
      await site.requested('/signal/tried');
      assert.deepEqual(await tab.names(), ['ping']);
    });
  }
});

test('frames come and go', async (t) => {
  const { scene } = await stage(t);
  const HOST = `tool('add', ({ src }) => new Promise((resolve) => document.body.append(
      Object.assign(document.createElement('iframe'), { src, allow: 'tools *', onload: () => resolve() }))));
    tool('remove', () => document.querySelector('iframe').remove());`;
  const WORKER = page(
    `tool('hang', () => fetch('/hold/running'));
    tool('go', ({ to }) => { location.href = to; });
    tool('leave', () => { top.location.href = '/receipt'; });`,
    form('send', 'action="/receipt"'),
  );
  const routes = embedding(
    '',
    { '/worker': WORKER, '/receipt': page("tool('next', () => 1)", 'Receipt') },
    HOST,
  );
  async function addWorker(tab, origin) {
    await tab.call('add', `src=${origin}/worker`);
    const names = namesOf(await guestsOf(tab, 4));
    return Object.fromEntries(names.map((name) => [name.split('~')[0], name]));
  }

  for (const origin of ['origin', 'otherOrigin']) {
    await scene(`added and removed, with a call under way (${origin})`, routes, async ({ site, tab }) => {
      const added = await tab.call('add', `src=${site[origin]}/guest`);
      assert.equal(framed(added.tools ?? []).length, 1, 'the reply has the new tool');
      assert.deepEqual(namesOf((await tab.call('remove')).tools), ['add', 'ping', 'remove']);
      const pending = tab.call((await addWorker(tab, site[origin])).hang);
      await site.requested('/hold/running');
      await tab.call('remove');
      assertEnded(await pending, 'unknown', /frame/);
    });

    await scene(`a form that navigates its frame (${origin})`, routes, async ({ site, tab }) => {
      const reply = await tab.call((await addWorker(tab, site[origin])).send);
      assertDone(reply, 'Receipt');
      assert.equal(reply.url, undefined);
      assert.match(`${namesOf(framed(reply.tools))}`, /^next~[^,]+$/);
    });

    await scene(`a frame that moves to the other site (${origin})`, routes, async ({ site, tab }) => {
      const other = origin === 'origin' ? site.otherOrigin : site.origin;
      const { go } = await addWorker(tab, site[origin]);
      const reply = await tab.call(go, `to=${other}/worker`);
      assertDone(reply, null);
      assert.match(notesOf(reply), /another origin/);
      assert.deepEqual(
        (await guestsOf(tab, 4)).map(({ origin }) => origin),
        Array(4).fill(other),
      );
      assertEnded(await tab.call(go, 'to=/', '--wait', '0'), 'invalid');
    });
  }

  await scene("a frame's tool that navigates the top page", routes, async ({ site, tab }) => {
    const reply = await tab.call((await addWorker(tab, site.origin)).leave);
    assertDone(reply, 'Receipt');
    assert.deepEqual([reply.url, namesOf(reply.tools)], [site.url('/receipt'), ['next']]);
  });

  // A frame's start races with the browser's own bookkeeping, so it takes many to meet the losing order.
  const CHURN = `tool('churn', async ({ count }) => {
    for (let made = 0; made < count; made++) {
      const frame = Object.assign(document.createElement('iframe'), { src: '/guest' });
      await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
      await frame.contentWindow.registered;
      await frame.contentDocument.modelContext.getTools();
      frame.remove();
    }
    return count;
  });`;
  const churning = { '/': page(CHURN), '/guest': page("var registered = tool('guest', () => 1);") };
  await scene('every one of many new frames can register', churning, async ({ tab }) => {
    assertDone(await tab.call('churn', 'count:=60'), 60);
  });

  await scene('a twin does not take the name of one that has gone', routes, async ({ tab }) => {
    await tab.call('add', 'src=/guest?first');
    const [first] = await guestsOf(tab, 1);
    await tab.call('add', 'src=/guest?second');
    await guestsOf(tab, 2);
    await tab.call('remove');
    assertEnded(await tab.call(first.name, '--wait', '0'), 'invalid');
  });
});
