// `toolpage init`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { author, page } from '../lib/project.mjs';
import { ROOT } from '../lib/toolpage.mjs';

const BUILT_IN = ['search_site', 'read_page', 'list_pages'];
const names = (report) => report.tools?.map(({ name }) => name) ?? report.error;

const PROJECT = {
  'astro.config.mjs': "export default {\n  // base: '/old',\n  base: '/conf',\n};",
  'package.json': '{"name": "conf"}',
  'node_modules/other/data/theirs.csv': 'a,b\n1,2',
  'src/content/talks/en/tides.md': '---\ntitle: Tides\nlang: en\n---\nUp and down.',
  'src/content/talks/es/mareas.mdx': '---\ntitle: Mareas\nlang: es\ndraft: false\n---\nSuben y bajan.',
  'src/data/Our "Crew".csv': 'Full Name;E-mail;"Odd\n""one"""\nAna;ana@example.com;1',
  'src/data/event.yaml': 'name: Conf\nrooms: [{name: Hall}]',
  'src/data/broken.json': '{',
  'dist/index.html': page(`
    <form action="/api/subscribe"><input name="email"><input type="hidden" name="list"></form>
    <form id="login"><input name="user"><input name="pass" type="password"></form>
    <form id="done" toolname="done" tooldescription="Is a tool."><input name="q"></form>`),
};

test('what it writes builds as it is, and publishes no data', async (t) => {
  const me = author(t, PROJECT);
  assert.deepEqual(await me.json('init'), {
    code: 0,
    path: 'toolpage.toml',
    generator: 'Astro',
    output: 'dist',
    suggested: ['get_talks', 'get_event', 'get_our_crew', 'submit_subscribe'],
  });
  assert.match(me.read('toolpage.toml'), /^base = "\/conf\/"$/m);
  assert.match(me.read('toolpage.toml'), /^## Passed over: src\/data\/broken\.json:1: /m);
  assert.deepEqual(names(await me.json('build', 'dist')), BUILT_IN);
});

test('every suggestion works once it is uncommented', async (t) => {
  const me = author(t, PROJECT);
  const { suggested } = await me.json('init');
  me.write('toolpage.toml', me.read('toolpage.toml').replace(/^# /gm, ''));
  assert.deepEqual(names(await me.json('build', 'dist')), [...BUILT_IN, ...suggested]);
  const call = async (...args) => (await me.json('call', 'dist', ...args, '--no-browser')).value;
  assert.deepEqual((await call('get_talks', 'lang=es')).items, [
    { title: 'Mareas', lang: 'es', body: 'Suben y bajan.', slug: 'mareas' },
  ]);
  assert.deepEqual((await call('get_our_crew')).items, [{ 'Full Name': 'Ana', 'Odd\n"one"': 1 }]);
  assert.deepEqual(await call('get_event'), { name: 'Conf', rooms: [{ name: 'Hall' }] });
});

for (const [files, generator, output, settings] of [
  [{ 'hugo.toml': 'title = "H"\nbaseURL = "https://a.example/b/"' }, 'Hugo', 'public', ['H', '/b/']],
  [{ 'config.toml': 'base_url = "https://a.example"\noutput_dir = "www"' }, 'Zola', 'www', []],
  [{ '_config.yml': 'title: J\nbaseurl: /blog' }, 'Jekyll', '_site', ['J', '/blog/']],
  [{ 'book.toml': '[book]\ntitle = "B"\n[build]\nbuild-dir = "./out/"' }, 'mdBook', 'out', ['B']],
  [{ 'mkdocs.yml': 'site_name: M\nemoji: !!python/name:a.b' }, 'MkDocs', 'site', ['M']],
  [{ 'site/index.html': page(), 'config.toml': 'other = 1' }, null, 'site', []],
  [{}, null, '.', []],
]) {
  test(`it finds ${generator ?? 'plain HTML'} and the folder ${output}`, async (t) => {
    const me = author(t, files);
    const started = await me.json('init');
    assert.deepEqual([started.generator, started.output], [generator, output]);
    const found = [...me.read('toolpage.toml').matchAll(/^\w+ = "(.*)"$/gm)].map((match) => match[1]);
    assert.deepEqual(found, settings);
  });
}

test('it never overwrites a config', async (t) => {
  const me = author(t, { 'toolpage.toml': '# mine' });
  const { code, error } = await me.json('init');
  assert.deepEqual([code, me.read('toolpage.toml')], [2, '# mine']);
  assert.match(error, /exists already/);
});

test('--schema prints the schema, and writes nothing', async (t) => {
  const me = author(t, {});
  const committed = fs.readFileSync(path.join(ROOT, 'docs/toolpage.schema.json'), 'utf8');
  assert.deepEqual(JSON.parse((await me.run('init', '--schema')).stdout), JSON.parse(committed));
  assert.ok(!fs.existsSync(path.join(me.dir, 'toolpage.toml')));
});
