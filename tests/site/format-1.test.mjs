// What one release builds, every later one opens. `format-1/` is the manifest and data of such a site, without its pages
// and scripts. Never build it again: a change that fails here needs a new format, read beside this one.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { userWithNoBrowser } from '../lib/published.mjs';

const MANIFEST = path.join(import.meta.dirname, 'format-1/toolpage/manifest.json');
const SONGS = '/port/es/cancio%CC%81n.html';

async function opened(t) {
  const page = await userWithNoBrowser(t).open(MANIFEST);
  return async (...args) => {
    const { outcome, value, error } = await page.call(...args);
    assert.equal(outcome, 'done', error);
    return value;
  };
}

test('its index is searched', async (t) => {
  const call = await opened(t);
  for (const [query, language, url, excerpt] of [
    ['sailed CAFE', 'en', '/port/', /^Boats are sailing past the café/],
    ['tides', 'en', '/port/', /read_tide_table/],
    ['albat', 'en', '/port/log.html', /^An albatross flew by/],
    ['n7919', 'en', '/port/log.html', /^Entry n7919 /],
    ['cancion', 'es', SONGS, /^Las canciones/],
    ['東京', 'ja', '/port/ja/', /^東京の港/],
  ]) {
    const { items } = await call('search_site', `query=${query}`, `language=${language}`);
    assert.deepEqual(
      items.map((item) => item.url),
      [url],
      query,
    );
    assert.match(items[0].excerpt, excerpt);
  }
});

test('its pages are listed and read', async (t) => {
  const call = await opened(t);
  assert.deepEqual((await call('list_pages')).items, [
    { url: '/port/', title: 'Harbour', language: 'en' },
    { url: SONGS, title: 'Canciones', language: 'es' },
    { url: '/port/ja/', title: '港', language: 'ja' },
    { url: '/port/log.html', title: 'Log', language: 'en' },
  ]);
  const entries = Array.from({ length: 2200 }, (_, n) => `Entry n${(n * 7919) % 10007} is calm.`);
  for (const [url, ...blocks] of [
    [
      '/port/',
      '# Harbour',
      'Boats are **sailing** past the café. See the [log](/port/log.html) and `read_tide_table`.',
    ],
    ['/port/es/canción', '# Canciones', 'Las canciones del puerto.'],
    ['/port/log.html', '# Log', ...entries, 'An albatross flew by.'],
  ]) {
    assert.equal(await call('read_page', `url=${url}`), blocks.join('\n\n'));
  }
});

test('its collections and documents answer', async (t) => {
  const call = await opened(t);
  for (const [filter, title] of [
    ['locale=es', 'Mareas'],
    ['tag=moon', 'Tides'],
    ['topic=cafe', 'Café maps'],
    ['after=10:00', 'Café maps'],
    ['seats=20', 'Café maps'],
  ]) {
    assert.deepEqual(await call('get_talks', filter), { total: 1, items: [{ title }] }, filter);
  }
  const items = Array.from({ length: 30 }, (_, n) => ({ n: n + 81, note: 'x'.repeat(500) }));
  assert.deepEqual(await call('get_buoys', 'offset=80', 'limit=30'), { total: 120, items, next: 110 });
  assert.deepEqual(await call('get_info'), { venue: 'Pier 4' });
});
