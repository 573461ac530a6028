import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { startInspector, viewer } from '../lib/inspected.mjs';
import { renderersOf } from '../lib/processes.mjs';
import { model } from '../lib/providers.mjs';
import { host, LINKED, published, userWithNoBrowser } from '../lib/published.mjs';
import { page, serve } from '../lib/site.mjs';
import { PATIENT } from '../lib/stage.mjs';
import { BINARY, PLATFORM, RUNTIME, user } from '../lib/toolpage.mjs';

const SHOP = page(
  `let total = 0;
  const count = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };
  tool('add', ({ count }) => ({ total: (total += count) }), { inputSchema: count });
  tool('echo', (input) => input);
  tool('link', () => 'See ' + location.origin + '/the/basket');
  tool('long', () => 'é'.repeat(50000));
  tool('paint', () => { document.body.style.background = 'teal'; });
  tool('grow', () => { tool('grown', () => 1); });
  tool('hang', () => fetch('/hold/hang'));
  tool('noisy', async () => {
    console.log('fine');
    console.error('bad', 7);
    await new Promise((resolve) => setTimeout(() => { resolve(); throw new Error('loose'); }));
    throw new Error('boom');
  });
  tool('buy', () => 'bought', { annotations: { consequentialHint: true } });
  tool('greet', () => prompt('Name?', 'nobody'));`,
  '<iframe src="/frame.html"></iframe>',
);
const FRAME = page(`tool('inner', () => 1);`);

test('the inspector shows and runs a page', async (t) => {
  const me = user(t);
  const site = await serve(t, { '/': SHOP, '/frame.html': FRAME });
  const log = path.join(me.dir, 'log');
  const { url } = await startInspector(t, me, site.url(), '--log', log, ...PATIENT);
  const { ask, send, state, until, call, ended, start, run } = await viewer(t, url);
  const { tools, findings } = await until(({ tools }) => tools['@1']?.checked && tools['@1']);
  const named = (start) => tools.find(({ name }) => name.startsWith(start));

  await t.test('tools have their place, frame, cost and findings', () => {
    assert.deepEqual(state.pages, [{ handle: '@1', url: site.url(), runtime: RUNTIME }]);
    const line = SHOP.split('\n').findIndex((text) => text.includes("tool('add'")) + 1;
    const { place, frame, cost, asks } = named('add');
    assert.deepEqual([place.url, place.line, frame, asks], [site.url(), line, null, false]);
    assert.equal(cost, 'add(count: integer) "Test tool."'.length);
    assert.deepEqual([named('inner').frame, named('buy').asks], [site.url('/frame.html'), true]);
    assert.ok(findings.some(({ rule, tool }) => rule === 'undescribed-parameter' && tool === 'add'));
  });

  await t.test('an input is validated as a call would', async () => {
    const problem = async (input) => (await ask('validate', { page: '@1', tool: 'add', input })).problem;
    assert.equal(await problem('{"count":1}'), null);
    assert.match(await problem('{"count":'), /not JSON/);
    assert.equal(await problem('{"count":"x"}'), (await run('add', { count: 'x' })).error);
  });

  await t.test('a long result is cut in the stream, and can be had whole', async () => {
    const { id, value, cut, by } = await run('long');
    assert.deepEqual([cut, by, value.length], [true, 'inspector', 1000]);
    assert.equal((await ask('call', { id })).value, JSON.stringify('é'.repeat(50000)));
  });

  await t.test('a call has the errors of its time', async () => {
    const failed = await call(await start('noisy'), (each) => each.error && each.console?.length === 2);
    assert.equal(failed.outcome, 'failed');
    assert.deepEqual(failed.console[0], { kind: 'console', text: 'bad 7' });
    assert.equal(failed.console[1].kind, 'exception');
    assert.match(failed.console[1].text, /loose/);
  });

  await t.test('the picture follows a call', async () => {
    const before = await send('picture', { page: '@1' });
    assert.deepEqual([...(await before.bytes()).slice(0, 2)], [0xff, 0xd8]);
    const after = send('picture', { page: '@1', after: before.headers.get('x-picture') });
    await run('paint');
    assert.equal((await after).status, 200);
    assert.notEqual((await after).headers.get('x-picture'), before.headers.get('x-picture'));
  });

  await t.test('a call can be cancelled', async () => {
    const id = await start('hang');
    await site.requested('/hold/hang');
    await ask('cancel', { id });
    assert.equal((await ended(id)).outcome, 'unknown');
    await site.release('/hold/hang');
  });

  await t.test('questions are approved, denied and answered, each once', async () => {
    async function decide(tool, answer) {
      const { id, question } = await call(await start(tool), ({ question }) => question);
      assert.deepEqual(await ask('answer', { id, number: question.number, ...answer }), {});
      assert.equal((await send('answer', { id, number: question.number, approve: true })).status, 409);
      return ended(id);
    }
    const [denied, approved] = [
      await decide('buy', { approve: false }),
      await decide('buy', { approve: true }),
    ];
    assert.deepEqual([denied.outcome, approved.value], ['denied', '"bought"']);
    assert.deepEqual(await ask('export', { ids: [denied.id, approved.id], format: 'shell' }), {
      text: `toolpage call ${site.url()} buy\n`,
      notes: ['Left out 1 call: a script leaves out calls that were denied.'],
    });
    assert.match(fs.readFileSync(log, 'utf8'), /"approvedBy":"inspector"/);
    assert.equal((await decide('greet', { approve: true, text: 'Ada' })).value, '"Ada"');
  });

  await t.test('the list follows tools, reloads and navigations', async () => {
    const has = (name) => state.tools['@1'].checked && state.tools['@1'].tools.some((it) => it.name === name);
    await run('grow');
    await until(() => has('grown'));
    assert.deepEqual(await ask('navigate', { page: '@1' }), {});
    await until(() => has('add') && !has('grown'));
    await ask('navigate', { page: '@1', url: `${site.otherOrigin}/frame.html` });
    await until(() => has('inner'));
    assert.equal((await run('inner')).outcome, 'done');
    assert.match((await ask('navigate', { page: '@1', url: 'file:///' })).error, /not a web address/);
    assert.match((await ask('chat/send', { page: '@1', text: 'Hello' })).error, /--model/);
  });
});

test('exported calls pass as a suite, and run in a shell', async (t) => {
  const me = user(t);
  const folder = path.join(me.dir, "Ada's shop");
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'index.html'), SHOP);
  fs.writeFileSync(path.join(folder, 'café 2.html'), SHOP);
  const { url } = await startInspector(t, me, folder, ...PATIENT);
  const { ask, run, state, until } = await viewer(t, url);
  await until(({ pages }) => pages.length);
  const awkward = { text: `it's "$HOME" \`id\` \\ \n!`, filter: { $gt: 1 }, big: 9007199254740991 };
  const calls = [
    ['add', { count: 2 }],
    ['add', { count: 3 }],
    ['echo', awkward],
    ['noisy'],
    ['link'],
    ['missing'],
  ];
  const ids = [];
  for (const each of calls) ids.push((await run(...each)).id);

  const suite = await ask('export', { ids, format: 'suite' });
  assert.match(suite.notes[0], /^Left out 1 call/);
  assert.deepEqual(JSON.parse(suite.text)[0].expectedCall[1].result, { total: 5 });
  assert.deepEqual(JSON.parse(suite.text)[0].expectedCall[4].result, { $contains: '/the/basket' });
  fs.writeFileSync(path.join(me.dir, 'suite.json'), suite.text);
  const { text } = await ask('export', { ids: ids.slice(0, 3), format: 'shell' });
  const script = `set -e\n${suite.notes[1].split('run: ')[1]} >&2\n${text}`;
  const env = { ...me.env, PATH: `${path.dirname(BINARY)}:${me.env.PATH}` };
  const { stdout } = await promisify(execFile)('sh', ['-c', script], { cwd: me.dir, env });
  const values = stdout.match(/^\{.*?^\}/gms).map((each) => JSON.parse(each));
  assert.deepEqual(values, [{ total: 2 }, { total: 5 }, awkward]);

  await ask('navigate', { page: '@1', url: `${state.pages[0].url}café 2.html?a=%20` });
  const { id } = await run('add', { count: 1 });
  const across = await ask('export', { ids: [ids[0], id], format: 'suite' });
  assert.equal(JSON.parse(across.text)[0].expectedCall.length, 1);
  assert.match(across.notes[0], /^Left out 1 call: an export ends where you reloaded/);
  const later = await ask('export', { ids: [id], format: 'shell' });
  assert.match(later.text, /shop\/café 2\.html\?a=%20' add/);
});

test('the timeline outlives a crash, and the page opens again', {
  skip: PLATFORM !== 'native',
}, async (t) => {
  const me = user(t);
  const site = await serve(t, { '/': SHOP, '/frame.html': FRAME });
  const { url } = await startInspector(t, me, site.url(), ...PATIENT);
  const { ask, until, run, start, ended } = await viewer(t, url);
  await until(({ pages }) => pages.length);
  const id = await start('hang');
  await site.requested('/hold/hang');
  for (const { pid } of renderersOf(me)) process.kill(pid, 'SIGKILL');
  assert.equal((await ended(id)).outcome, 'unknown');
  await until(({ pages }) => pages.length === 0);
  assert.deepEqual(await ask('reopen'), {});
  await until(({ pages }) => pages.length);
  assert.equal((await run('add', { count: 1 })).value, '{"total":1}');
  assert.equal((await ask('call', { id })).tool, 'hang');
});

test('a model tries the tools, and its consequential calls wait', async (t) => {
  const key = 'sk-for-the-provider-alone';
  const me = user(t, { OPENAI_API_KEY: key });
  const site = await serve(t, { '/': SHOP });
  const server = await model(t, 'openai', ({ prompt, step, results }) => {
    if (prompt === 'Fail') return { status: 401, body: { error: { message: `Wrong key ${key}` } } };
    return step ? { text: `Got ${results[0]}` } : { calls: [['buy', {}]] };
  });
  const { url } = await startInspector(t, me, site.url(), ...server.flags, ...PATIENT);
  const { ask, send, state, until, call, ended } = await viewer(t, url);
  const say = (text) => send('chat/send', { page: '@1', text });
  const entries = (count) => until(({ chat }) => !chat.busy && chat.entries.length === count && chat.entries);
  assert.equal(state.session.model, 'openai:scripted-1');

  await say('Buy it');
  assert.equal((await call(1, ({ question }) => question)).by, 'chat');
  assert.equal((await say('Hurry')).status, 409);
  await ask('answer', { id: 1, number: 1, approve: true });
  assert.deepEqual(await entries(3), [
    { kind: 'user', text: 'Buy it' },
    { kind: 'call', id: 1 },
    { kind: 'model', text: 'Got bought' },
  ]);

  await say('Again');
  await call(2, ({ question }) => question);
  await ask('chat/stop');
  assert.equal((await ended(2)).outcome, 'denied');

  await say('Fail');
  assert.equal((await entries(7)).at(-1).kind, 'error');
  assert.ok(!JSON.stringify(state).includes(key));
  await ask('chat/clear');
  await entries(0);
});

test('a page with no browser has no picture', async (t) => {
  const site = await host(t, published());
  const { url } = await startInspector(t, userWithNoBrowser(t), site.url(LINKED));
  const { ask, state, until, run } = await viewer(t, url);
  await until(({ tools }) => tools['@1']?.checked);
  assert.equal(state.pages[0].runtime, 'static');
  assert.match((await ask('picture', { page: '@1' })).error, /no browser/);
  assert.equal((await run('get_info')).value, '{"venue":"Harbour"}');
  const { text } = await ask('export', { ids: [1], format: 'shell' });
  assert.equal(text, `toolpage call ${site.url(LINKED)} get_info\n`);
});
