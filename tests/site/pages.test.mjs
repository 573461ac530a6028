// `search_site`, `read_page` and `list_pages`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { article, built } from '../lib/project.mjs';

test('search covers the main content of real pages, and nothing else', async (t) => {
  const stub = '<!doctype html><meta http-equiv="refresh" content="0; url=/"><p>Lighthouse';
  const me = await built(t, {
    'index.html': article('Home', '<p>A lighthouse.<p hidden>Concealed<script>scripted()</script>'),
    'old.html': stub,
    'private.html': article('Private', 'Lighthouse', {
      head: '<meta name="robots" content="NOINDEX, follow">',
    }),
    '404.html': article('Lost', 'Lighthouse'),
    'partial.html': '<li>Lighthouse</li>',
  });
  assert.deepEqual(me.report.leftOut, { redirect: 1, fragment: 1, noindex: 1, errorPage: 1 });
  assert.deepEqual(await me.found('lighthouse'), ['/']);
  assert.deepEqual(await me.found('menu footnotice concealed scripted'), []);
  assert.equal((await me.call('read_page', { url: '/private.html' })).outcome, 'failed');
  assert.equal(me.read('dist/old.html'), stub);
});

test('a page that only runs a script to leave is a redirect, and one that may stay is not', async (t) => {
  const page = (code, rest = '') => `<!doctype html><title>T</title><script>${code}</script>${rest}`;
  const stubs = [
    page('location.replace("/es/")'),
    page('/* Moved. */ window.location.href = "/new" + location.hash;', '<p>See <a href="/new">here</a>.'),
    page('if (navigator.language === "es") location = "/es/"; else location = "/en/";'),
    page('setTimeout(() => { document.location.assign("/new"); }, 0)', 'Redirecting…'),
    '<script>location.href = "/new"</script>',
  ];
  const real = [
    page('if (location.protocol !== "https:") location.replace(secure)', '<p>Welcome.'),
    page('if (!user) location.href = "/login"', '<div id=app></div><script src=app.js></script>'),
    page('function go() { location.href = "/a" }', '<button onclick="go()">Go</button>'),
    page(
      '// location.href = "/a"\nlet location = "location.replace(1)"; map.location = 1; location.href == 2',
    ),
    '<!doctype html><title>T</title><script nomodule>location.href = "/old-browser"</script><p>An app',
    ...['#/home', '/widget.zip', 'mailto:a@b.example'].map((url) =>
      page(`location.href = "${url}"`, '<p>Hi'),
    ),
    page('onclick = () => { location.href = "/a" }', '<h1>Redirects</h1>'),
    page('location.replace("/new")', `<p>${'A whole article. '.repeat(30)}`),
  ];
  const named = (kind, pages) => pages.map((html, n) => [`${kind}${n}.html`, html]);
  const me = await built(t, {
    ...Object.fromEntries([...named('stub', stubs), ...named('real', real)]),
    'index.html': stubs[0],
    'es/index.html': article('Inicio', '', { language: 'es' }),
    'blank/index.html': '',
  });
  assert.deepEqual(me.report.leftOut, { redirect: stubs.length + 1, fragment: 1 });
  assert.equal((await me.call('list_pages', { prefix: 'real' })).value.total, real.length);
  // Only running a script would show for certain that it leaves.
  assert.match(me.read('dist/stub2.html'), /toolpage\/loader-/);
  assert.equal(JSON.parse(me.read('dist/toolpage/manifest.json')).name, 'Inicio');
  assert.deepEqual((await me.build()).changed, []);
});

test('an accent in an address finds its page, however either is encoded', async (t) => {
  const names = ['cafe\u0301/a.html', 'caf\u00e9s/b.html', 'n\u0303/\u00f1.html'];
  const me = await built(t, Object.fromEntries(names.map((name, n) => [name, article(`P${n}`, '')])));
  for (const form of ['NFC', 'NFD']) {
    for (const [n, name] of names.entries())
      assert.equal((await me.call('read_page', { url: encodeURI(name.normalize(form)) })).value, `# P${n}`);
    const { items } = (await me.call('list_pages', { prefix: '/café'.normalize(form) })).value;
    assert.deepEqual(
      items.map(({ url }) => decodeURI(url).slice(1)),
      names.slice(0, 2),
    );
  }
});

test('a long page of one line is searched and read in parts too', async (t) => {
  const line = `${'and so on '.repeat(30_000)}albatross`;
  const me = await built(t, { 'index.html': article('Long', line) });
  assert.match((await me.call('search_site', { query: 'albatross' })).value.items[0].excerpt, /albatross$/);
  assert.equal((await me.call('read_page', { url: '/' })).value, `# Long\n\n${line}`);
});

test('search ranks, stems, and ignores case and accents, in each language', async (t) => {
  const me = await built(t, {
    'index.html': article('Home', '<p>We mention sailing once, and the café, and read_to_string.'),
    'sailing.html': article('Sailing', '<p>A sail is for sailing. See the configuration.'),
    'es/index.html': article('Inicio', '<p>Las canciones del puerto.', { language: 'es-ES' }),
    'ja/tokyo.html': article('東京', '<p>東京都の港で猫を見た。', { language: 'ja' }),
    'ja/kyoto.html': article('京都', '<p>京都には寺がある。', { language: 'ja' }),
  });
  for (const [query, language, expected] of [
    ['SAILED', undefined, ['/sailing.html', '/']],
    ['cafe', undefined, ['/']],
    ['how do I use the configuration', undefined, ['/sailing.html']],
    ['config', undefined, ['/sailing.html']],
    ['string', undefined, ['/']],
    ['canción', undefined, []],
    ['canción', 'es', ['/es/']],
    ['東京都', 'ja', ['/ja/tokyo.html']],
    ['猫', 'ja', ['/ja/tokyo.html']],
  ]) {
    assert.deepEqual(await me.found(query, { language }), expected, query);
  }
});

test('a long page is read whole, and its excerpt comes from where the words are', async (t) => {
  const paragraphs = Array.from({ length: 4000 }, (_, n) => `Paragraph number ${n} is about nothing.`);
  paragraphs[3000] = 'The albatross flew by.';
  const me = await built(t, {
    'index.html': article('Long', paragraphs.map((text) => `<p>${text}`).join('')),
  });
  assert.match(
    (await me.call('search_site', { query: 'albatross' })).value.items[0].excerpt,
    /^The albatross flew by\./,
  );
  assert.equal((await me.call('read_page', { url: '/' })).value, ['# Long', ...paragraphs].join('\n\n'));
});

test('a page is read as Markdown, under any spelling of its address', async (t) => {
  const body = `<h2>Part <a href="#part">#</a></h2><p>Some <b>bold</b>, <code>a\`b</code>, 2<sup>7</sup>,
    *stars*, &lt;b&gt; and <a href="../x (1).html">a link</a>.<ul><li>One<li>Two<ol start=3><li>Three</ol></ul>
    <blockquote><p>Said<p>More</blockquote><pre><code class="language-js">if (a) {\n  b();\n}</code></pre>
    <table><tr><th>A<th>B<tr><td>1|2<td><img src="/i.png" alt="Map"></table>`;
  const expected = [
    '# Guide',
    '## Part',
    'Some **bold**, `` a`b ``, 2^7, \\*stars\\*, \\<b> and [a link](/x%20%281%29.html).',
    '- One\n- Two\n  3. Three',
    '> Said\n>\n> More',
    '```js\nif (a) {\n  b();\n}\n```',
    '| A | B |\n| --- | --- |\n| 1\\|2 | ![Map](/i.png) |',
  ].join('\n\n');
  const me = await built(t, { 'la guía/index.html': article('Guide', body) });
  for (const url of ['/la%20gu%C3%ADa/', 'la guía', '/la guía/index.html?x#y']) {
    assert.equal((await me.call('read_page', { url })).value, expected, url);
  }
  assert.match(
    (await me.call('read_page', { url: 'https://other.example/la guía/' })).error,
    /not on this site/,
  );
});

test('the list reaches every page, by prefix and by language', async (t) => {
  const names = Array.from({ length: 700 }, (_, n) => `${['blog', 'docs'][n % 2]}/${n}.html`).sort();
  const languageOf = (name) => (name.endsWith('7.html') ? 'es' : 'en');
  const me = await built(
    t,
    Object.fromEntries(names.map((name) => [name, article(name, '', { language: languageOf(name) })])),
  );
  for (const [input, expected] of [
    [{}, names],
    [{ prefix: '/docs/' }, names.filter((name) => name.startsWith('docs/'))],
    [{ language: 'es' }, names.filter((name) => languageOf(name) === 'es')],
    [{ prefix: '/none' }, []],
  ]) {
    const urls = [];
    for (let offset = 0; offset !== undefined;) {
      const { total, items, next } = (await me.call('list_pages', { ...input, offset, limit: 300 })).value;
      assert.equal(total, expected.length);
      urls.push(...items.map(({ url }) => url.slice(1)));
      offset = next;
    }
    assert.deepEqual(urls, expected);
  }
});

test('the config says what is content, and which tools there are', async (t) => {
  const pages = {
    'index.html': article('Home', '<div class="text"><p>Wanted<p class="ad">Advert</div><p>Outside'),
    'admin/index.html': article('Admin', 'Wanted'),
  };
  const config = '[pages]\ncontent = ".text"\nignore = [".ad"]\nexclude = ["admin"]\nlist = false';
  const me = await built(t, pages, { 'toolpage.toml': config });
  assert.equal((await me.call('read_page', { url: '/' })).value, '# Home\n\nWanted');
  assert.deepEqual(await me.found('wanted'), ['/']);
  assert.equal((await me.call('list_pages')).outcome, 'invalid');
});
