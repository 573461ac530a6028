// The loopback server for a local folder.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { request } from '../lib/request.mjs';
import { PING, patient } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';
import { user } from '../lib/toolpage.mjs';

const PUBLIC = ['a b.txt', 'docs/index.html', '.well-known/webmcp.json'].map((name) => `site/${name}`);
const PRIVATE = [
  ...['outside.txt', 'site.html', 'site-private/index.html'],
  ...['.env', '.git/config', 'docs/.hidden', '.well-known/.key', '.draft.html'].map((name) => `site/${name}`),
];
const LINKS = {
  'out.txt': '../outside.txt',
  up: '..',
  'env.txt': '.env',
  repo: '.git',
  'linked/index.html': '../../outside.txt',
  'alias.txt': 'a b.txt',
};

test('a served folder', async (t) => {
  const me = user(t);
  function place(name) {
    fs.mkdirSync(path.dirname(path.join(me.dir, name)), { recursive: true });
    return path.join(me.dir, name);
  }
  fs.writeFileSync(place('site/index.html'), page(PING));
  for (const name of PUBLIC) fs.writeFileSync(place(name), 'public');
  for (const name of PRIVATE) fs.writeFileSync(place(name), 'private');
  for (const [name, to] of Object.entries(LINKS)) fs.symlinkSync(to, place(`site/${name}`));
  const tab = await me.open('site', ...patient());
  const { port, hostname } = new URL(tab.url);
  const get = (path, options) => request(port, path, options);

  await t.test('serves its own files on loopback', async () => {
    assert.equal(hostname, '127.0.0.1');
    for (const path of ['/a%20b.txt', '/docs/', '/.well-known/webmcp.json', '/alias.txt'])
      assert.equal((await get(path)).body, 'public', path);
  });

  await t.test('serves nothing outside it, no dotfiles and no listings', async () => {
    const outside = path.join(me.dir, 'outside.txt');
    const paths = [
      ...[
        '/../outside.txt',
        '/%2e%2e/outside.txt',
        '/..%2foutside.txt',
        '/..%5coutside.txt',
        '/%252e%252e/outside.txt',
      ],
      ...['/docs/../../outside.txt', '/.well-known/../../outside.txt', '/../site-private/', '/../site'],
      ...[`/${outside}`, `/${encodeURIComponent(outside)}`, '/a%20b.txt%00', '/%ff'],
      ...[
        '/.env',
        '/%2eenv',
        '/.git/config',
        '/docs/.hidden',
        '/.well-known/.key',
        '/.well-known/../.env',
        '/.draft',
      ],
      ...['/out.txt', '/up/outside.txt', '/env.txt', '/repo/config', '/linked/', '/.well-known/'],
    ];
    for (const path of paths) {
      const { status, body } = await get(path);
      assert.deepEqual([status, body.includes('private')], [404, false], path);
    }
  });

  await t.test('answers only to its own name, only to reads, and shares with no other origin', async () => {
    for (const host of [`rebound.test:${port}`, `localhost.rebound.test:${port}`, 'localhost:1'])
      assert.equal((await get('/a%20b.txt', { headers: { host } })).status, 403, host);
    for (const method of ['PUT', 'DELETE']) assert.equal((await get('/a%20b.txt', { method })).status, 405);
    const { headers } = await get('/a%20b.txt', { headers: { origin: 'http://other.test' } });
    assert.equal(headers['access-control-allow-origin'], undefined);
  });
});
