import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { page } from '../lib/site.mjs';
import { namesOf, PATIENT, stage } from '../lib/stage.mjs';
import { user } from '../lib/toolpage.mjs';

const inputSchema = {
  type: 'object',
  properties: { año: { type: 'integer', description: 'Año de emisión.' }, size: { enum: ['S', 'M'] } },
  required: ['año'],
};
const outputSchema = { type: 'object', properties: { total: { type: 'number' } } };
const SHOP = `
  tool('checkout', () => {}, { description: 'Pays for the cart.', annotations: { consequentialHint: true } });
  tool('find', () => {}, {
    title: 'Find', description: 'Busca por año.',
    inputSchema: ${JSON.stringify(inputSchema)}, outputSchema: ${JSON.stringify(outputSchema)},
    annotations: { readOnlyHint: true, untrustedContentHint: true },
  });`;

test('--json lists every tool in the shape of the contract', async (t) => {
  const { me, site, url } = await stage(t, SHOP);
  const listing = await me.json('tools', url, ...PATIENT);
  assert.equal(listing.code, 0);
  assert.equal(listing.url, url);
  assert.equal('page' in listing, false);
  assert.match(listing.runtime, /^(native|polyfill)$/);
  const common = { kind: 'script', origin: site.origin };
  assert.deepEqual(listing.tools, [
    {
      ...common,
      name: 'checkout',
      title: '',
      description: 'Pays for the cart.',
      inputSchema: { type: 'object' },
      outputSchema: null,
      annotations: { readOnlyHint: false, untrustedContentHint: false, consequentialHint: true },
    },
    {
      ...common,
      name: 'find',
      title: 'Find',
      description: 'Busca por año.',
      inputSchema,
      outputSchema,
      annotations: { readOnlyHint: true, untrustedContentHint: true, consequentialHint: false },
    },
  ]);
});

test('a person sees names, hints, descriptions and parameters', async (t) => {
  const { me, site } = await stage(t, SHOP);
  const { code, stdout, stderr } = await me.run('tools', `localhost:${site.port}`, ...PATIENT);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  assert.ok(stdout.startsWith(`${site.otherOrigin}/  2 tools\n`), stdout);
  assert.match(stdout, /^checkout +consequential\n +Pays for the cart\.$/m);
  assert.match(stdout, /^find +read-only, untrusted content$/m);
  assert.match(stdout, /^ +año +integer +Año de emisión\.$/m);
  assert.match(stdout, /^ +size\? +"S"\|"M"$/m);
  assert.ok(!stdout.includes('\x1b'), 'no colours in a pipe');
});

test('a local folder or file is served on loopback', async (t) => {
  const me = user(t);
  const folder = path.join(me.dir, 'my site');
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'index.html'), page('', '<script type="module" src="a.js"></script>'));
  fs.writeFileSync(path.join(folder, 'a.js'), `tool('from_module', () => 1);`);
  fs.writeFileSync(path.join(folder, 'año 1.html'), page(`tool('query', () => location.search);`));

  const index = await me.open('my site', ...PATIENT);
  assert.deepEqual(namesOf(index), ['from_module']);
  assert.match(index.url, /^http:\/\/(127\.0\.0\.1|localhost):\d+\//);
  const file = await me.open('my site/año 1.html?x=1', ...PATIENT);
  assert.equal((await file.call('query')).value, '?x=1');
});

test('a page that cannot be had exits 4', async (t) => {
  const { me, site } = await stage(t);
  const listing = await me.json('tools', site.url('/missing'), ...PATIENT);
  assert.equal(listing.code, 4);
  assert.match(listing.error, /404/);
  const { code, stdout, stderr } = await me.run('call', site.url('/missing'), 'any', ...PATIENT);
  assert.deepEqual({ code, stdout }, { code: 4, stdout: '' });
  assert.match(stderr, /404/);
});

test('wrong usage exits 2, as JSON too when asked', async (t) => {
  const me = user(t);
  fs.mkdirSync(path.join(me.dir, 'bare'));
  for (const [args, reason] of [
    [['tools'], /<PAGE>/],
    [['tools', 'bare'], /index\.html/],
    [['tools', './absent.html'], /absent\.html/],
    [['tools', 'bare', '--wait', 'soon'], /seconds/],
    [['tools', 'bare', '--nonsense'], /--nonsense/],
    [['call', 'bare'], /<TOOL>/],
    [['close', '@1', '--all'], /--all/],
    [['frobnicate'], /frobnicate/],
  ]) {
    const human = await me.run(...args);
    assert.deepEqual([human.code, human.stdout], [2, ''], args.join(' '));
    assert.match(human.stderr, reason);
    const { code, error } = await me.json(...args);
    assert.equal(code, 2, args.join(' '));
    assert.match(error, reason);
  }
});
