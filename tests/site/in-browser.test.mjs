// A built site in a browser: what it costs visitors, and that it answers as it does with none.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { article, author, built } from '../lib/project.mjs';
import { file, host } from '../lib/published.mjs';
import { PATIENT } from '../lib/stage.mjs';
import { ROOT } from '../lib/toolpage.mjs';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };

/** The routes of a host that drops dot-folders, and knows only two media types. */
function routes(files, headers = {}) {
  const served = Object.entries(files).filter(([name]) => !/(^|\/)[._]/.test(name));
  const type = (name) => ({ 'content-type': TYPES[path.extname(name)] ?? 'text/plain' });
  return Object.fromEntries(
    served.map(([name, content]) => [
      `/${name.replace(/index\.html$/, '')}`,
      file(content, { ...type(name), ...headers }),
    ]),
  );
}

/** Calls the page's own functions, as its console would, and so gets past the host's checks of input. */
const CONSOLE = `<script>document.modelContext.registerTool({
  name: 'console', description: 'Calls a function.', execute: ({ name, input }) => window.toolpage[name](input),
})</script>`;

test('the conference answers the same in a browser and with none', async (t) => {
  const me = author(t, {});
  fs.cpSync(path.join(ROOT, 'examples/conference'), me.dir, { recursive: true });
  assert.equal((await me.run('build', 'site')).code, 0);
  const [page, files] = [
    await me.open('site/ca/index.html', ...PATIENT),
    await me.open('site/ca', '--no-browser'),
  ];
  for (const call of [
    ['get_agenda'],
    ['get_agenda', 'locale=es', 'after=10:30', 'limit=2'],
    ['get_speakers', 'name=Á'],
    ['get_conference_info'],
    ['search_site', 'query=conferència web'],
    ['search_site', 'query=the small web', 'language=en'],
    ['read_page', 'url=/es/'],
    ['list_pages'],
  ]) {
    const answer = await page.call(...call);
    assert.equal(answer.outcome, 'done', answer.error);
    assert.notEqual(answer.value.total, 0, call.join(' '));
    assert.deepEqual(await files.call(...call), answer);
  }
  assert.deepEqual((await page.call('get_agenda')).value, (await page.call('get_agenda', 'locale=ca')).value);
});

test('under a sub-path and a strict policy, data loads at the first call, and a redeploy is survived', async (t) => {
  const me = await built(t, {
    'a/b/index.html': article('Tides', '<p>High water.'),
    'es/index.html': article('Mareas', '<p>Pleamar.', { language: 'es' }),
  });
  const policy = { 'content-security-policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const site = await host(t, routes(me.files(), policy), '/project');
  const asked = () =>
    site.requests.map((request) => request.path).filter((name) => name.includes('toolpage'));
  const page = await me.open(site.url('/project/a/b/'), ...PATIENT);
  assert.match(asked().join(' '), /^\S*loader-\w+\.js \S*manifest\.json$/);
  assert.equal((await page.call('search_site', 'query=waters')).value.items[0].url, '/project/a/b/');
  assert.deepEqual(
    asked().filter((name) => /\bes\b/.test(name)),
    [],
  );

  me.write('dist/ne\u0301w.html', article('New', '<p>Fresh.'));
  await me.build();
  site.deploy(routes(me.files(), policy));
  assert.equal((await page.call('read_page', 'url=/project/néw')).value, '# New\n\nFresh.');
});

test('the loader runs, and the page renders as before, however its head is written', async (t) => {
  const pieces =
    `<html>|<head>|</head>|<body>|</html>|</p>|text|\r\n|<!-- </head> -->|<?xml?>|<title></head></title>
    |<script>"</head>"</script>|<script>/*<!--<script></script>-->*/</script>|<style></head></style>|<base target=a>
    |<noscript></head></noscript>|<noframes><!--</noframes>|<template></head><p></template>|<svg><title>|<frameset>
    |<textarea>|<template>|<!--|<plaintext>|<meta a="`.split('|');
  let seed = 1;
  const pick = (choices) => {
    seed = (seed * 48271) % 0x7fffffff;
    return choices[seed % choices.length];
  };
  const pages = Array.from(
    { length: 40 },
    () =>
      pick(['<!doctype html>', '<!-- a -->\n<!DOCTYPE html>', '<html>']) +
      [0, 1, 2, 3].map(() => pick(pieces)).join(''),
  );
  const survey = `<script>
    const seen = (src) => new Promise((resolve) => {
      const frame = Object.assign(document.createElement('iframe'), { src });
      frame.onload = () => {
        const { compatMode, body } = frame.contentDocument;
        resolve({ ran: Symbol.for('toolpage') in frame.contentWindow, compatMode, body: body.outerHTML });
        frame.remove();
      };
      document.body.append(frame);
    });
    document.modelContext.registerTool({ name: 'see', description: 'Loads.', execute: ({ url }) => seen(url) });
  </script>`;
  const named = (folder) => Object.fromEntries(pages.map((html, n) => [`${folder}/${n}.html`, html]));
  const me = await built(t, named('built'));
  const site = await host(
    t,
    routes({ ...me.files(), ...named('plain'), 'index.html': article('Survey', survey) }),
  );
  const page = await me.open(site.url(), ...PATIENT);
  for (const [n, html] of pages.entries()) {
    const see = async (folder) => (await page.call('see', `url=/${folder}/${n}.html`)).value;
    assert.deepEqual(await see('built'), { ...(await see('plain')), ran: true }, html);
  }
});

test('a visitor with no API fetches one small script, unless the site asks for the polyfill', async (t) => {
  // The host would supply the API, so the page hides it.
  const head = `<script>
    for (const holder of [document, navigator]) Object.defineProperty(holder, 'modelContext', { value: undefined });
    addEventListener('load', () => fetch('/signal/loaded'));
  </script>`;
  for (const [config, expected] of [
    ['', ['loader']],
    ['[site]\npolyfill = true', ['loader', 'polyfill']],
  ]) {
    const me = await built(t, { 'index.html': article('Home', '', { head }) }, { 'toolpage.toml': config });
    const site = await host(t, routes(me.files()));
    await me.open(site.url(), ...PATIENT);
    await site.requested('/signal/loaded');
    assert.deepEqual(
      site.requests.flatMap((request) => /toolpage\/([a-z]+)/.exec(request.path)?.[1] ?? []),
      expected,
    );
    const [, loader] = Object.entries(me.files()).find(([name]) => name.includes('loader'));
    assert.ok(gzipSync(loader).length <= 1500);
  }
});

test('in the page, a bad argument gets an error that says what to change', async (t) => {
  const config = `[site]\nwindow = true\n[collections.talks]\nfrom = "talks.csv"
    [tools.get_talks]\ndescription = "Talks."\ncollection = "talks"\nfields = ["time"]\nparams.room = {}
    params.after = { field = "time", match = "min" }
    [tools.save]\ndescription = "Saves."\nscript = "save.js"`;
  const sources = { 'talks.csv': 'time,room\n9:30,A\n14:00,B\n', 'save.js': 'export default () => "saved";' };
  const me = await built(
    t,
    { 'index.html': article('Home', CONSOLE) },
    { 'toolpage.toml': config, ...sources },
  );
  const page = await me.open('dist', ...PATIENT);
  const call = (name, input) => page.call('console', '--input', JSON.stringify({ name, input }));
  assert.deepEqual((await call('get_talks', { after: '10:00', room: null })).value, {
    total: 1,
    items: [{ time: '14:00' }],
  });
  for (const [name, input, message] of [
    ['get_talks', { room: 'C' }, 'room is "C", and has to be one of "A", "B".'],
    ['get_talks', { after: '2pm' }, 'after is "2pm", and has to be written like "9:30".'],
    ['get_talks', { rom: 'A' }, 'there is no parameter "rom". The tool takes: after, limit, offset, room.'],
    ['search_site', { query: 'a', limit: 99 }, 'limit is 99, and has to be at most 50.'],
    ['search_site', {}, 'query is required.'],
  ]) {
    assert.equal((await call(name, input)).error, message);
  }
  assert.match((await call('save', {})).error, /not a function/);
  assert.equal((await page.call('save')).value, 'saved');
});
