import assert from 'node:assert/strict';
import test from 'node:test';
import { PATIENT, stage, stageOpen } from '../lib/stage.mjs';
import { user } from '../lib/toolpage.mjs';

const COUNTER = `let count = 0; tool('count', () => ++count);`;
const handles = async (me) => (await me.json('pages')).pages.map(({ page }) => page);

test('with nothing open, pages and close say so', async (t) => {
  const me = user(t);
  assert.deepEqual(await me.json('pages'), { code: 0, pages: [] });
  assert.deepEqual(await me.json('close', '--all'), { code: 0, closed: [] });
  assert.match((await me.run('pages')).stdout, /No page/);
  const { code, error } = await me.json('tools', '@1');
  assert.equal(code, 4);
  assert.match(error, /@1.*Open a page/);
});

test('pages are opened, listed and closed', async (t) => {
  const { me, url } = await stage(t, COUNTER);

  await t.test('open prints a handle and the tools', async () => {
    const first = await me.open(url, ...PATIENT);
    assert.deepEqual([first.page, first.url, first.tools[0].name], ['@1', url, 'count']);
    assert.deepEqual((await me.json('tools', '@1')).tools, first.tools);
    const { stdout } = await me.run('open', `${url}?b`, ...PATIENT);
    assert.ok(stdout.startsWith(`@2  ${url}?b  1 tool\n\ncount`), stdout);
  });

  await t.test('each has a state of its own', async () => {
    const count = async (handle) => (await me.json('call', handle, 'count')).value;
    assert.deepEqual([await count('@1'), await count('@1'), await count('@2')], [1, 2, 1]);
  });

  await t.test('pages lists them', async () => {
    assert.deepEqual((await me.json('pages')).pages, [
      { page: '@1', url, tools: 1 },
      { page: '@2', url: `${url}?b`, tools: 1 },
    ]);
    assert.equal((await me.run('pages')).stdout, `@1  ${url}  1 tool\n@2  ${url}?b  1 tool\n`);
  });

  await t.test('close does not guess between them', async () => {
    const { code, error } = await me.json('close');
    assert.equal(code, 2);
    assert.match(error, /@1, @2/);
    assert.equal((await me.json('close', '@9')).code, 4);
    assert.deepEqual(await handles(me), ['@1', '@2']);
  });

  await t.test('close takes a handle, an address, or the only page', async () => {
    await me.open(`${url}?c`, ...PATIENT);
    assert.deepEqual(await me.run('close', '@1'), { code: 0, stdout: 'Closed @1.\n', stderr: '' });
    assert.deepEqual(await me.json('close', `${url}?c`), { code: 0, closed: ['@3'] });
    assert.deepEqual(await me.json('close'), { code: 0, closed: ['@2'] });
    assert.deepEqual(await handles(me), []);
  });

  await t.test('a new host does not reuse their handles', async () => {
    assert.equal((await me.open(url, ...PATIENT)).page, '@4');
    const { code, outcome, error } = await me.json('call', '@1', 'count');
    assert.deepEqual([code, outcome], [2, 'invalid']);
    assert.match(error, /@1.*@4/);
    assert.equal((await me.json('call', '@4', 'count')).value, 1);
    assert.deepEqual(await me.json('close', '--all'), { code: 0, closed: ['@4'] });
  });
});

test('the browser, profile and policy of a handle are fixed at open', async (t) => {
  const { me, site, tab } = await stageOpen(t, COUNTER);
  for (const flags of [
    ['--browser', process.execPath],
    ['--browser-arg', '--lang=es'],
    ['--profile', 'work'],
    ['--headed'],
    ['--allow-origin', site.origin],
    ['--read-only'],
  ]) {
    for (const command of [
      ['tools', tab.page],
      ['call', tab.page, 'count'],
    ]) {
      const { code, error } = await me.json(...command, ...flags);
      assert.equal(code, 2, flags[0]);
      assert.ok(error.includes(flags[0]), error);
    }
  }
  const same = await tab.call('count', '--browser', me.env.TOOLPAGE_BROWSER);
  assert.equal(same.value, 1, 'naming the same again is fine, and no refused call ran');
});
