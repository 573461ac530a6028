// From a page, a folder or a file to the site's manifest.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import {
  file,
  host,
  LINKED,
  published,
  redirect,
  save,
  userWithNoBrowser,
  WELL_KNOWN,
} from '../lib/published.mjs';
import { page } from '../lib/site.mjs';
import { user } from '../lib/toolpage.mjs';

const SPANISH = '<html lang="es">';

async function firstTitle(me, target) {
  const reply = await me.json('call', target, 'get_talks', '--no-browser');
  return reply.value?.items[0].title ?? reply.error;
}

test("a page leads to the manifest, and gives its language, wherever the site's root is", async (t) => {
  const me = userWithNoBrowser(t);
  for (const base of ['', '/conf/2027']) {
    const manifest = published()[LINKED];
    const moved = { [LINKED]: undefined, [WELL_KNOWN]: undefined, '/meta/tools': manifest };
    const ways = {
      link: {},
      'link and base': { ...moved, '/es/': `${SPANISH}<base href="../meta/"><link rel=webmcp href=tools>` },
      header: { ...moved, '/es/': file(SPANISH, { link: `<${base}/meta/tools>; rel="mcp-manifest"` }) },
      'well-known name': { '/es/': SPANISH, [LINKED]: undefined },
      'no dot-folders': { '/es/': SPANISH, [WELL_KNOWN]: undefined },
      'a page for a missing file': { '/es/': SPANISH, [WELL_KNOWN]: '<!doctype html>' },
      "another's manifest first": { '/es/': SPANISH, [WELL_KNOWN]: '{"tools": []}' },
      redirect: { '/es/': redirect('hola/'), '/es/hola/': SPANISH },
      'redirect stub': { '/es/': '<meta http-equiv="refresh" content="0;url=hola/">', '/es/hola/': SPANISH },
      gzip: { [LINKED]: file(gzipSync(manifest), { 'content-encoding': 'gzip' }), [WELL_KNOWN]: undefined },
    };
    for (const [way, changes] of Object.entries(ways)) {
      const site = await host(t, { ...published(), ...changes }, base);
      assert.equal(await firstTitle(me, site.url(`${base}/es/`)), 'Mareas', `${way} under "${base}"`);
    }
  }
});

test('a site needs no home page, and an alias of its manifest no extension', async (t) => {
  const files = { ...published(), '/': undefined, '/.well-known/webmcp': published()[LINKED] };
  const [me, site] = [userWithNoBrowser(t), await host(t, files, '/conf')];
  assert.equal(await firstTitle(me, site.url('/conf')), 'Tides');
  assert.equal(await firstTitle(me, site.url('/conf/.well-known/webmcp')), 'Tides');
});

test('a local folder, page or manifest needs no server', async (t) => {
  const me = userWithNoBrowser(t);
  save(path.join(me.dir, 'my site'), published());
  assert.equal(await firstTitle(me, 'my site'), 'Tides');
  assert.equal(await firstTitle(me, 'my site/es/index.html'), 'Mareas');
  const reply = await me.json('call', `my site${WELL_KNOWN}`, 'get_info', '--allow-origin', 'example.com');
  assert.deepEqual(reply.value, { venue: 'Harbour' });
});

test('what cannot be used says why, and what to do', async (t) => {
  const me = userWithNoBrowser(t);
  const ours = (edit) => published({ edit })[LINKED];
  const site = await host(t, {
    '/': '<!doctype html>',
    '/other.json': '{"tools": [{"name": "buy"}]}',
    '/app.json': '\n<!doctype html>',
    '/newer.json': ours((manifest) => Object.assign(manifest.toolpage, { format: 2 })),
    '/broken.json': ours((manifest) => Object.assign(manifest, { tools: '\x1b[2J' })),
    '/huge.json': ours((manifest) => Object.assign(manifest, { name: 'x'.repeat(5 << 20) })),
    '/loop.json': redirect('/loop.json'),
  });
  for (const [target, why] of [
    ['/', /has no manifest.*Leave out --no-browser/],
    ['/gone/', /HTTP 404/],
    ['/other.json', /not a manifest that `toolpage build` wrote.*`discover`/],
    ['/app.json', /no manifest at/],
    ['/absent.json', /no manifest at/],
    ['/newer.json', /format 2.*Upgrade/],
    ['/broken.json', /damaged/],
    ['/huge.json', /over the limit of 4 MiB/],
    ['/loop.json', /redirects without end/],
  ]) {
    const { code, stderr } = await me.run('tools', site.url(target), '--no-browser');
    assert.equal(code, 4, target);
    assert.match(stderr, why);
    assert.ok(!stderr.includes('\x1b'));
  }
});

test('a browser gets a local folder under the base that it was built for', async (t) => {
  const me = user(t);
  const edit = (manifest) => Object.assign(manifest.toolpage, { base: '/conf/2027/' });
  save(path.join(me.dir, 'dist'), {
    ...published({ edit }),
    '/': page(`tool('fetch', async ({ url }) => (await fetch(url)).status)`),
  });
  const opened = await me.open('dist');
  assert.match(opened.url, /:\d+\/conf\/2027\/$/);
  for (const [url, expected] of [
    [`/conf/2027${LINKED}`, 200],
    ['/conf/2027', 200],
    [LINKED, 404],
  ])
    assert.equal((await opened.call('fetch', `url=${url}`)).value, expected, url);
  assert.match((await opened.call('fetch', '--no-browser')).error, /opened with another --no-browser/);
});
