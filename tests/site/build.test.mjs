// What `build` does to a folder, and what it leaves alone.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { article, author, built, filesOf } from '../lib/project.mjs';

const OURS = /<link rel="mcp-manifest" [^>]*><script defer src="[^"]*" data-toolpage><\/script>/;
const HOME = { 'index.html': article('Home', '<p>Welcome.') };
const FORM = '<form id="ask"><input name="email"><textarea name=text></textarea></form>';

test('a page changes only by one insertion, wherever its head ends', async (t) => {
  const shapes = [
    ['<!doctype html><html><head><title>A</title>\r\n', '</head><body>x'],
    ['<!DOCTYPE HTML><HTML><HEAD><!-- </head> --><script>"</head>"</script>', '</HEAD>x'],
    ['<!doctype html><meta charset=utf-8><title>A</title>', '\n<p>x<link rel=a>'],
    ['\ufeff<!doctype html>', 'x'],
    ['<html><head><noscript><p>x</noscript>', '<body>x'],
    ['<html><noframes></head></noframes>', '</html>x'],
  ];
  const me = await built(t, Object.fromEntries(shapes.map((halves, n) => [`${n}.html`, halves.join('')])));
  for (const [n, halves] of shapes.entries()) assert.deepEqual(me.read(`dist/${n}.html`).split(OURS), halves);
});

test('a page keeps its encoding, and its words are found', async (t) => {
  const latin = `<meta charset="windows-1252"><title>Caf\xe9</title><p>cr\xe8me \x80${FORM}`;
  const wide = `\ufeff<!doctype html><title>Ñandú</title><p>pájaro${FORM}`;
  const config = '[forms.ask]\nselector = "#ask"\ndescription = "Asks \\"¿qué?\\" <now>"';
  const pages = { 'latin.html': Buffer.from(latin, 'latin1'), 'wide.html': Buffer.from(wide, 'utf16le') };
  const me = await built(t, pages, { 'toolpage.toml': config });
  const added =
    ' toolname="ask" tooldescription="Asks &#34;&#191;qu&#233;?&#34; &#60;now&#62;" data-toolpage="toolname tooldescription"';
  const without = (name, encoding) => me.files()[name].toString(encoding).replace(OURS, '').split(added);
  assert.deepEqual(without('latin.html', 'latin1'), latin.split(/(?<=<form)/));
  assert.deepEqual(without('wide.html', 'utf16le'), wide.split(/(?<=<form)/));
  assert.deepEqual([await me.found('crème'), await me.found('pajaro')], [['/latin.html'], ['/wide.html']]);
  assert.deepEqual((await me.build()).changed, []);
});

test('a second build touches nothing, and --check fails only when the output is stale', async (t) => {
  const me = await built(t, HOME);
  const times = () =>
    Object.keys(me.files()).map((name) => fs.statSync(path.join(me.dir, 'dist', name)).mtimeMs);
  const before = times();
  assert.deepEqual((await me.build()).changed, []);
  assert.equal((await me.build('--check')).code, 0);
  assert.deepEqual(times(), before);

  me.write('dist/new.html', article('New', ''));
  const files = me.files();
  const { code, stdout } = await me.run('build', 'dist', '--check');
  assert.deepEqual([code, me.files()], [1, files]);
  assert.match(stdout, /stale.*\n {2}new\.html/);

  await me.build();
  const shard = Object.keys(me.files()).find((name) => name.endsWith('text-0.bin'));
  me.write(`dist/${shard}`, 'damaged');
  assert.deepEqual((await me.build('--check')).changed, [shard]);
});

test('taking things out of the config takes out what we wrote for them, and nothing else', async (t) => {
  const pages = { 'index.html': article('Home', FORM), 'toolpage/notes.txt': 'mine' };
  const config = `[site]\npolyfill = true\norigin_trial = "AAAA"\naliases = ["api/mcp.json", "kept.json"]
    [forms.ask]\nselector = "#ask"\ndescription = "Asks."\nautosubmit = true\nparams.text = "The question."`;
  const [me, plain] = [await built(t, pages, { 'toolpage.toml': config }), await built(t, pages)];
  assert.match(
    me.read('dist/index.html'),
    /origin-trial" content="AAAA".*toolparamdescription="The question."/s,
  );
  me.write('dist/kept.json', '{"mine": true}');
  me.write('toolpage.toml', '');
  await me.build();
  assert.deepEqual(me.files(), { ...plain.files(), 'kept.json': Buffer.from('{"mine": true}') });
  assert.ok(!fs.existsSync(path.join(me.dir, 'dist/api')));
});

test('a build that is refused has changed nothing', async (t) => {
  const form = (selector, rest = '') =>
    `[forms.ask]\nselector = "${selector}"\ndescription = "Asks."\n${rest}`;
  for (const [files, message] of [
    [{ 'dist/.well-known/webmcp.json': '{"tools": []}' }, /webmcp\.json was not written by Toolpage/],
    [{ 'toolpage.toml': form('#none') }, /matches nothing/],
    [{ 'toolpage.toml': form('main') }, /index\.html.*not a form/],
    [{ 'toolpage.toml': form('#ask', 'params.mail = "x"') }, /no control of that name. It has: email, text/],
  ]) {
    const me = author(t, { 'dist/index.html': article('Home', FORM), ...files });
    const before = filesOf(me.dir);
    const { code, error } = await me.json('build', 'dist');
    assert.match(error, message);
    assert.deepEqual([code, filesOf(me.dir)], [2, before]);
  }
});

test('no link is followed out of the folder', async (t) => {
  const me = author(t, {
    'dist/index.html': HOME['index.html'],
    'private/secret.html': article('Secret', ''),
  });
  const link = (target, name) => fs.symlinkSync(path.join(me.dir, target), path.join(me.dir, 'dist', name));
  link('private', 'folder');
  link('private/secret.html', 'file.html');
  link('private', '.well-known');
  const outside = filesOf(path.join(me.dir, 'private'));
  assert.match((await me.json('build', 'dist')).error, /\.well-known is a link/);
  fs.rmSync(path.join(me.dir, 'dist/.well-known'));
  const { pages, warnings } = await me.json('build', 'dist');
  assert.deepEqual([pages, filesOf(path.join(me.dir, 'private'))], [{ en: 1 }, outside]);
  assert.match(warnings[0], /and 1 more: Links/);
});

test('a build that is killed leaves whole pages, and the next one finishes the job', async (t) => {
  const pages = Object.fromEntries(
    Array.from({ length: 400 }, (_, n) => [`${n}.html`, article(`P${n}`, '')]),
  );
  const me = author(
    t,
    Object.fromEntries(Object.entries(pages).map(([name, html]) => [`dist/${name}`, html])),
  );
  const watcher = fs.watch(path.join(me.dir, 'dist'));
  const { child, ended } = me.start(['build', 'dist']);
  watcher.on('change', (_, name) => name.endsWith('.html') && child.kill('SIGKILL') && watcher.close());
  await Promise.race([once(watcher, 'close'), ended]);
  await ended;
  watcher.close();
  for (const [name, html] of Object.entries(pages))
    assert.equal(me.read(`dist/${name}`).replace(OURS, ''), html);
  await me.run('build', 'dist');
  assert.deepEqual(filesOf(path.join(me.dir, 'dist')), (await built(t, pages)).files());
});

test('a policy that would block the engine is reported once, with the fix', async (t) => {
  const head = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'">`;
  const { report } = await built(t, {
    'a.html': article('A', '', { head }),
    'b.html': article('B', '', { head }),
    _headers: "/*\n  Content-Security-Policy: connect-src 'none'\n",
  });
  assert.equal(report.warnings.length, 2);
  assert.match(report.warnings.join('\n'), /^a\.html and 1 more: .*Add 'wasm-unsafe-eval' to default-src/m);
  assert.match(report.warnings.join('\n'), /^_headers: .*Add 'self' to connect-src/m);
});

test('a site has the notices of its engine and stemmers, which nothing loads', async (t) => {
  const me = await built(t, HOME);
  const [name, ...others] = Object.keys(me.files()).filter((name) => name.endsWith('.txt'));
  assert.deepEqual(others, []);
  const notices = me.read(`dist/${name}`);
  for (const part of [
    /Martin Porter/,
    /Redistributions in binary form/,
    /^icu_normalizer \d/m,
    /Unicode, Inc/,
  ])
    assert.match(notices, part);
  assert.doesNotMatch(notices, /^tokio \d/m);
  const naming = Object.entries(me.files()).filter(([, bytes]) => bytes.includes('notices-'));
  assert.deepEqual(
    naming.map(([name]) => name),
    ['toolpage/files.json'],
  );

  // As another version would have left them.
  const older = 'toolpage/notices-000000000000.txt';
  fs.renameSync(path.join(me.dir, 'dist', name), path.join(me.dir, 'dist', older));
  me.write('dist/toolpage/files.json', me.read('dist/toolpage/files.json').replace(name, older));
  await me.build();
  assert.deepEqual([name in me.files(), older in me.files()], [true, false]);
});

test('a data file that is too large to be read with no browser gets a warning', async (t) => {
  const document = (bytes) => JSON.stringify({ text: 'a'.repeat(bytes - '{"text":""}'.length) });
  const tool = (name) => `[tools.${name}]\ndescription = "Gives it."\ndata = "${name}.json"\n`;
  const me = await built(t, HOME, {
    'toolpage.toml': tool('fits') + tool('large'),
    'fits.json': document(16 * 2 ** 20),
    'large.json': document(16 * 2 ** 20 + 1),
  });
  const { warnings } = await me.build();
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /over 16 MiB fails each call of large that needs it\. Split the source file/);
  const call = (name) => me.run('call', 'dist/toolpage/manifest.json', name, '--json');
  assert.deepEqual([(await call('fits')).code, (await call('large')).code], [0, 1]);
});

test('a manifest that is too large to be opened with no browser gets a warning', async (t) => {
  const tool = (n) =>
    `[tools.tool_${n}]\ndescription = "${'a'.repeat(n === 7 ? 61_000 : 60_000)}"\ndata = "data.json"\n`;
  const config = Array.from({ length: 70 }, (_, n) => tool(n)).join('');
  const me = await built(t, HOME, { 'toolpage.toml': config, 'data.json': '{}' });
  const { warnings } = await me.build();
  assert.equal(warnings.length, 1);
  assert.match(
    warnings[0],
    /over 4 MiB does not open with no browser\. Its largest tool is tool_7\. Shorten/,
  );
  assert.match((await me.run('tools', 'dist/toolpage/manifest.json')).stderr, /4 MiB/);
});
