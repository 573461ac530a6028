// What `build` really writes, used with no browser.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { save } from '../lib/published.mjs';
import { user } from '../lib/toolpage.mjs';

const article = (language, title, text) =>
  `<!doctype html><html lang="${language}"><meta charset="utf-8"><title>${title}</title><main><p>${text}</main>`;

async function build(me, pages) {
  save(me.dir, { '/toolpage.toml': '[site]\nbase = "/guía/"\n' });
  save(path.join(me.dir, 'dist'), pages);
  const { code, stderr } = await me.run('build', 'dist');
  assert.equal(code, 0, stderr);
}

test('a folder, its served pages and a browser give the same answers, before and after a rebuild', async (t) => {
  const me = user(t);
  await build(me, {
    '/': article('en', 'Home', 'The tides are rising.'),
    '/es/': article('es', 'Inicio', 'Las mareas suben.'),
  });
  const inBrowser = await me.open('dist');
  const [served, local] = [
    await me.open(inBrowser.url, '--no-browser'),
    await me.open('dist', '--no-browser'),
  ];
  assert.deepEqual(
    served.tools,
    inBrowser.tools.map((tool) => ({ ...tool, kind: 'data' })),
  );
  for (const [outcome, ...call] of [
    ['done', 'search_site', 'query=tide'],
    ['done', 'search_site', 'query=marea', 'language=es'],
    ['done', 'list_pages'],
    ['done', 'read_page', 'url=/guía/es/'],
    ['failed', 'read_page', 'url=/nowhere'],
  ]) {
    const expected = await inBrowser.call(...call);
    assert.equal(expected.outcome, outcome, expected.error);
    for (const page of [served, local]) assert.deepEqual(await page.call(...call), expected);
  }
  await build(me, { '/boats.html': article('en', 'Boats', 'Boats wait for the tide.') });
  for (const page of [served, local])
    assert.equal((await page.call('search_site', 'query=tide')).value.total, 2);
});
