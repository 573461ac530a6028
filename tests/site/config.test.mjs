// toolpage.toml, through the conference example and through its faults.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { inflateSync } from 'node:zlib';
import { author, page } from '../lib/project.mjs';
import { ROOT } from '../lib/toolpage.mjs';

async function conference(t) {
  const me = author(t, {});
  fs.cpSync(path.join(ROOT, 'examples/conference'), me.dir, { recursive: true });
  const report = await me.json('build', 'site');
  assert.deepEqual([report.code, report.warnings], [0, []], report.error);
  const call = (...args) => me.json('call', 'site', ...args, '--no-browser');
  return { ...me, report, call };
}

test('the agenda joins talks to speakers, and has breaks without one', async (t) => {
  const { call } = await conference(t);
  const { value } = await call('get_agenda');
  assert.deepEqual(
    value.items.map(({ time, speaker }) => [time, speaker === null ? null : speaker.name]),
    [
      ['09:30', 'Octavia Bytewater'],
      ['10:15', null],
      ['10:45', 'Bartolo Nullpointer'],
      ['11:30', 'Marina Placeholder'],
      ['12:15', null],
    ],
  );
  const late = await call('get_agenda', 'locale=es', 'kind=talk', 'after=10:00', 'limit=1');
  assert.deepEqual([late.value.total, late.value.next], [2, 1]);
  assert.equal(late.value.items[0].speaker.role, 'Cartógrafo, Instituto de la Atlántida');
  assert.deepEqual((await call('get_speakers', 'locale=ca', 'name=marina')).value.items, [
    { name: 'Marina Placeholder', role: 'Bibliotecària, Kraken i Filles' },
  ]);
  assert.equal((await call('get_conference_info')).value.date, '2027-05-15');
  const refused = await call('get_agenda', 'kind=keynote');
  assert.equal(refused.outcome, 'invalid');
  assert.match(refused.error, /"break".*"talk"/);
});

test('no file of the built site holds a draft or an unlisted field', async (t) => {
  const { dir, report } = await conference(t);
  const speakers = report.tools.find(({ name }) => name === 'get_speakers');
  assert.deepEqual(speakers.fields, ['name', 'role', 'locale']);
  const entries = fs.readdirSync(path.join(dir, 'site'), { recursive: true, withFileTypes: true });
  const contents = entries
    .filter((entry) => entry.isFile())
    .map((entry) => [entry.name, fs.readFileSync(path.join(entry.parentPath, entry.name))])
    .map(([name, bytes]) => (name.endsWith('.bin') && bytes[0] === 0x78 ? inflateSync(bytes) : bytes))
    .join('\n');
  assert.ok(contents.includes('"role":"Keeper of the Imaginary Lighthouse"'), 'the data is readable here');
  for (const secret of ['octavia@', 'serpent', 'keynote', 'speakerSlug']) {
    assert.ok(!contents.includes(secret), secret);
  }
});

test('in a browser, a page answers in its language and has the script and the form', async (t) => {
  const { dir, open, json } = await conference(t);
  const home = await open(path.join(dir, 'site'));
  const catalan = await open(new URL('ca/', home.url).href);
  assert.equal((await catalan.call('get_agenda', 'kind=break')).value.items[0].title, 'Cafè al moll');
  assert.deepEqual((await catalan.call('save_talk', 'slug=maps')).value, { saved: ['maps'] });
  assert.match((await catalan.call('save_talk', 'slug=none')).error, /Choose from lighthouses/);
  const { tools } = await json('tools', catalan.page);
  const form = tools.find(({ name }) => name === 'ask_organisers');
  assert.equal(form.inputSchema.properties.message.description, 'The question.');
});

test('paths start at the config, wherever the command runs', async (t) => {
  const me = author(t, {
    'out/index.html': page(),
    'data/event.toml': 'day = 2027-05-15',
    'etc/tools.toml': '[tools.get_event]\ndescription = "The event."\ndata = "../data/event.toml"',
  });
  assert.equal((await me.json('build', 'out', '--config', 'etc/tools.toml')).code, 0);
  assert.deepEqual((await me.json('call', 'out', 'get_event', '--no-browser')).value, { day: '2027-05-15' });
});

test('a slip stops the build before it writes, and its text cannot steer a terminal', async (t) => {
  const me = author(t, { 'out/index.html': page(), 'toolpage.toml': '[site]\n"polyfil\\u001b" = true' });
  const message = 'toolpage.toml:2: "polyfil\\u001b" is not a key of this table. Did you mean "polyfill"?';
  assert.deepEqual(await me.run('build', 'out'), { code: 2, stdout: '', stderr: `error: ${message}\n` });
  assert.deepEqual(await me.json('build', 'out'), { code: 2, error: message });
  assert.deepEqual(fs.readdirSync(path.join(me.dir, 'out')), ['index.html']);
});
