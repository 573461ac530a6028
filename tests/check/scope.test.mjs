// Which pages `check` visits, where it says that findings are, and how it ends.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { page, serve } from '../lib/site.mjs';
import { PLATFORM, ROOT, user } from '../lib/toolpage.mjs';

const links = (...addresses) => addresses.map((address) => `<a href="${address}">link</a>`).join('');
const text = (body) => (_request, response) => response.end(body);
const REFUSED = ['--select', 'refused-registration'];

function write(root, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), content);
  }
}

test('a folder: every page, with findings at the lines of its files', async (t) => {
  const me = user(t);
  write(path.join(me.dir, 'dist'), {
    'a b.html': `<p>\n<script>\nconst add = (name) => document.modelContext.registerTool({ name, description: 'A.', execute() {} });\n  add('in line');</script>`,
    'docs/index.html': '<script type="module" src="../main.js"></script>',
    'docs/other.html': '<script type="module" src="../main.js"></script>',
    'moved.html': '<meta http-equiv="refresh" content="0;url=docs/">',
    'main.js': `import { tools } from './tools.js';\nfor (const each of tools) document.modelContext.registerTool(each);`,
    'tools.js': `export const tools = [\n  { name: 'in loop', description: 'A.', execute() {} },\n];`,
  });
  const { code, findings, pages } = await me.json('check', 'dist', ...REFUSED);
  assert.deepEqual(
    findings.map(({ url, line, column, pages }) => [`${url}:${line}:${column}`, pages]),
    [
      // Firefox points at a call's parenthesis.
      [`dist/a b.html:4:${PLATFORM === 'firefox' ? 6 : 3}`, ['dist/a b.html']],
      ['dist/tools.js:2:5', ['dist/docs/index.html', 'dist/docs/other.html']],
    ],
  );
  assert.deepEqual([code, pages], [1, 3]);
});

test('a folder’s stubs that lead out of it are not failed pages', async (t) => {
  const [me, other] = [user(t), await serve(t)];
  const refresh = (url) => `<meta http-equiv="refresh" content="0;url=${url}">`;
  write(path.join(me.dir, 'docs'), {
    'index.html': refresh('../sibling/'),
    'by-script.html': '<script>location.replace("../sibling/page.html")</script>',
    'elsewhere.html': refresh(other.url()),
    'page.html': page(`tool('a', () => 1)`),
  });
  const { findings, tools } = await me.json('check', 'docs', '--select', 'unchecked-page');
  assert.deepEqual([findings, tools, other.requests], [[], 1, []]);
});

test('a crawl keeps to its origin and to pages, survives bad ones, and calls no tool', async (t) => {
  const other = await serve(t);
  const site = await serve(t, {
    '/a': page(
      `tool('a', () => fetch('/called'), { annotations: { readOnlyHint: true } })`,
      links('/', '/b#part', '/index.html'),
    ),
    '/b': '<script>setInterval(() => {}, 50)</script>',
    '/mapped': page(),
    '/away': (_request, response) => response.writeHead(302, { location: other.url('/landing') }).end(),
    '/report': (_request, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment' }).end('x'),
    '/robots.txt': text('User-agent: *\nDisallow: /'),
  });
  site.routes['/'] = page(
    '',
    `${links('/a', '/gone', '/away', '/report', '/users/sign_out', '/a.pdf', other.url())}<a href="/bye">Log out</a>`,
  );
  site.routes['/sitemap.xml'] = text(
    `<sitemapindex><sitemap><loc>${site.url('/more.xml')}</loc></sitemap></sitemapindex>`,
  );
  site.routes['/more.xml'] = text(
    `<urlset><url><loc>${site.url('/mapped')}</loc></url><url><loc>${other.url()}</loc></url></urlset>`,
  );
  const me = user(t);
  const { code, findings, pages } = await me.json(
    'check',
    site.url(),
    '--crawl',
    '--select',
    'unchecked-page',
    '--wait',
    '600',
  );
  assert.deepEqual([code, pages], [0, 4]);
  assert.deepEqual(
    findings.map(({ url, pages }) => [url, pages]),
    [[site.url(), [site.url('/gone')]]],
  );
  assert.deepEqual(other.requests, []);
  assert.deepEqual(['/called', '/users/sign_out', '/a.pdf', '/bye', '/index.html'].filter(site.count), []);

  const cut = await me.run('check', site.url(), '--crawl', '--max-pages', '2', ...REFUSED);
  assert.match(cut.stderr, /Stopped after 2 pages/);
  assert.match(cut.stdout, /on 2 pages/);
});

test('a crawl of a public site obeys robots.txt', async (t) => {
  const site = await serve(t, {
    '/': page('', links('/open', '/private/a')),
    '/open': page(),
    '/robots.txt': text('User-agent: *\nDisallow: /private/'),
  });
  const { pages } = await user(t, { http_proxy: site.origin }).json(
    'check',
    `http://shop.test:${site.port}/`,
    '--crawl',
  );
  assert.deepEqual([pages, site.count('/private/a')], [2, 0]);
});

test('a crawl says so when robots.txt cannot be had', async (t) => {
  const site = await serve(t, {
    '/': page('', links('/open')),
    '/robots.txt': (_request, response) => response.writeHead(503).end(),
  });
  const me = user(t, { http_proxy: site.origin });
  const { findings } = await me.json(
    'check',
    `http://shop.test:${site.port}/`,
    '--crawl',
    '--select',
    'unchecked-page',
  );
  assert.match(findings[0].message, /robots\.txt.*no link may be followed/);
  assert.equal(site.count('/open'), 0);
});

test('no page is exit code 4, and wrong usage is 2', async (t) => {
  const [me, site] = [user(t), await serve(t)];
  const { code, stdout } = await me.run('check', site.url('/gone'), '--format', 'json');
  assert.equal(code, 4);
  assert.match(JSON.parse(stdout).error, /HTTP 404/);
  for (const args of [
    ['@1'],
    ['.'],
    [site.url(), '--no-browser'],
    [site.url(), '--probe', '--cdp', site.origin],
  ])
    assert.equal((await me.run('check', ...args)).code, 2, args.join(' '));
});

test('the examples are clean, also when probed', async (t) => {
  const me = user(t);
  const conference = path.join(ROOT, 'examples/conference');
  fs.cpSync(path.join(conference, 'site'), path.join(me.dir, 'site'), { recursive: true });
  assert.equal((await me.run('build', 'site', '--config', path.join(conference, 'toolpage.toml'))).code, 0);
  for (const folder of ['site', path.join(ROOT, 'examples/flights')]) {
    const { findings, tools } = await me.json(
      'check',
      folder,
      ...(PLATFORM === 'firefox' ? [] : ['--probe']),
    );
    assert.deepEqual(findings, []);
    assert.ok(tools > 0);
  }
});
