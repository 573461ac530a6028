// Many URLs at once, and how the servers are treated.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { file, host, published, status, userWithNoBrowser, WELL_KNOWN } from '../lib/published.mjs';

test('one bad site does not spoil the others, and the order is kept', async (t) => {
  const [good, bad] = [
    await host(t, published()),
    await host(t, { '/cut': (request) => request.socket.destroy() }),
  ];
  const urls = [bad.url('/hold/page'), bad.url('/cut'), 'no-such-thing', bad.url('/gone'), good.url()];
  const { code, sites } = await userWithNoBrowser(t).json('discover', ...urls, '--timeout', '2');
  assert.deepEqual([code, sites.map(({ url }) => url)], [4, urls]);
  for (const [place, why] of [/no answer came/, /connection failed/, /not a file/, /HTTP 404/].entries())
    assert.match(sites[place].error, why);
  assert.equal(sites[4].manifests[0].tools.length, 4);
});

test('nothing to look at is wrong usage', async (t) => {
  assert.equal((await userWithNoBrowser(t).json('discover', 'no-such-thing')).code, 2);
});

test('an address that never answers costs only what is there', async (t) => {
  const site = await host(t, { ...published(), '/.well-known/mcp': () => {} });
  const { code, sites } = await userWithNoBrowser(t).json('discover', site.url(), '--timeout', '1');
  assert.deepEqual([code, sites[0].manifests.length], [0, 1]);
  assert.match(sites[0].notes[0], /well-known\/mcp.*no answer came/);
});

test('a server gets each request once, from a visitor with a name', async (t) => {
  const agents = new Set();
  const watched = (request, response) => {
    agents.add(request.headers['user-agent']);
    file('<p>Page')(request, response);
  };
  const paths = Array.from({ length: 40 }, (_, n) => `/page-${n}.html`);
  const site = await host(t, { ...published(), ...Object.fromEntries(paths.map((path) => [path, watched])) });
  const { sites } = await userWithNoBrowser(t).json('discover', ...[...paths, ...paths].map(site.url));
  assert.equal(sites.filter(({ manifests }) => manifests.length === 1).length, 80);
  assert.equal(new Set(site.requests.map(({ path }) => path)).size, site.requests.length);
  assert.match([...agents].join(), /^Toolpage\/[\d.]+$/);
});

test('a server has four requests at once at most', async (t) => {
  const links = Array.from({ length: 12 }, (_, n) => `<link rel=webmcp href=/hold/${n}>`);
  const site = await host(t, { '/': links.join('') });
  await userWithNoBrowser(t).run('discover', site.url(), '--timeout', '1');
  assert.equal(site.requests.length, 1 + 4);
});

test('a short Retry-After is waited for', async (t) => {
  const times = [];
  const home = (request, response) =>
    (times.push(performance.now()) === 1 ? status(429, { 'retry-after': '1' }) : file('<p>'))(
      request,
      response,
    );
  const site = await host(t, { '/': home, [WELL_KNOWN]: published()[WELL_KNOWN] });
  const { sites } = await userWithNoBrowser(t).json('discover', site.url());
  assert.equal(sites[0].manifests.length, 1);
  assert.ok(times[1] - times[0] >= 1000);
});

test('a server that asks for a long pause, or asks twice, is left alone', async (t) => {
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  for (const [answer, most] of [
    [status(429, { 'retry-after': '3600' }), 2],
    [status(503, { 'retry-after': inAnHour }), 2],
    [status(429, { 'retry-after': '0' }), 4],
  ]) {
    const paths = Array.from({ length: 20 }, (_, n) => `/${n}`);
    const site = await host(t, Object.fromEntries(paths.map((path) => [path, answer])));
    const { sites } = await userWithNoBrowser(t).json('discover', ...paths.map(site.url));
    assert.ok(sites.every(({ error }) => /asks for fewer requests/.test(error)));
    assert.ok(site.requests.length <= most, `${site.requests.length} requests`);
  }
});
