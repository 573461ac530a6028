import assert from 'node:assert/strict';
import test from 'node:test';
import { BARRIER, namesOf, PATIENT, stage, stageOpen } from '../lib/stage.mjs';

const PAY = `tool('pay', async () => { await fetch('/signal/paid'); return 'paid'; },
  { annotations: { consequentialHint: true } });`;

test('a call on a handle', async (t) => {
  const { me, site, tab } = await stageOpen(
    t,
    `${PAY} ${BARRIER}
    let count = 0;
    tool('count', () => ++count);
    tool('greet', () => 'hola');
    tool('refuse', () => ({ ok: false, error: 'sold out' }));
    tool('throws', () => { throw new Error('No seats left.'); });
    tool('reports', () => ({ isError: true, content: [{ type: 'text', text: 'Card declined.' }] }));
    tool('wrapped', () => ({ content: [{ type: 'text', text: 'inside' }] }));
    tool('hangs', () => new Promise(() => {}));
    tool('grow', async () => { await tool('grown', () => 1); return 'ok'; });`,
  );
  const human = (...args) => me.run('call', tab.page, ...args);

  await t.test('is done, with only the value, and the page keeps its state', async () => {
    assert.deepEqual(await tab.call('count'), { code: 0, outcome: 'done', value: 1 });
    assert.deepEqual(await tab.call('count'), { code: 0, outcome: 'done', value: 2 });
  });

  await t.test('prints text as it is, and data as JSON', async () => {
    assert.deepEqual(await human('greet'), { code: 0, stdout: 'hola\n', stderr: '' });
    assert.deepEqual(await human('wrapped'), { code: 0, stdout: 'inside\n', stderr: '' });
    const { code, stdout } = await human('refuse');
    assert.equal(code, 0, '{ok: false} is a value like any other');
    assert.deepEqual(JSON.parse(stdout), { ok: false, error: 'sold out' });
  });

  await t.test('fails with 1 when the tool throws or says isError', async () => {
    for (const [name, error] of [
      ['throws', 'No seats left.'],
      ['reports', 'Card declined.'],
    ]) {
      const reply = await tab.call(name);
      assert.deepEqual([reply.code, reply.outcome, reply.error], [1, 'failed', error]);
      assert.deepEqual(await human(name), { code: 1, stdout: '', stderr: `failed: ${error}\n` });
    }
  });

  await t.test('is invalid with 2 for an unknown tool, and names the likely one', async () => {
    const { code, outcome, error } = await tab.call('gret');
    assert.deepEqual([code, outcome], [2, 'invalid']);
    assert.match(error, /gret.*greet/);
  });

  await t.test('is unknown with 4 past its deadline', async () => {
    const { code, outcome, error } = await tab.call('hangs', '--timeout', '2');
    assert.deepEqual([code, outcome], [4, 'unknown']);
    assert.match(error, /--timeout/);
  });

  await t.test('carries the tools once, when they have changed', async () => {
    assert.ok(namesOf(await tab.call('grow')).includes('grown'));
    assert.deepEqual(await tab.call('grown'), { code: 0, outcome: 'done', value: 1 });
  });

  await t.test('runs beside other calls, and gets its own answer', async () => {
    const ids = [0, 1, 2, 3, 4, 5];
    const meet = (id) => tab.call('meet', `count:=${ids.length}`, `id:=${id}`, ...PATIENT);
    const values = (await Promise.all(ids.map(meet))).map(({ value }) => value);
    assert.deepEqual(values, ids);
  });

  await t.test('is pending with 5 when consequential, and runs with --yes', async () => {
    const { code, outcome, call } = await tab.call('pay');
    assert.deepEqual([code, outcome, typeof call], [5, 'pending', 'string']);
    assert.equal((await tab.call('greet')).value, 'hola');
    assert.equal(site.count('/signal/paid'), 0);
    assert.equal((await tab.call('pay', '--yes')).value, 'paid');
    assert.equal(site.count('/signal/paid'), 1);
  });
});

test('a one-shot consequential call is denied with 3, until --yes is given', async (t) => {
  const { me, site, url } = await stage(t, PAY);
  const { code, outcome, error } = await me.json('call', url, 'pay', ...PATIENT);
  assert.deepEqual([code, outcome], [3, 'denied']);
  assert.match(error, /--yes/);
  assert.equal(site.count('/signal/paid'), 0);

  const approved = await me.json('call', url, 'pay', '--yes', ...PATIENT);
  assert.deepEqual(approved, { code: 0, outcome: 'done', value: 'paid' });
  assert.equal(site.count('/signal/paid'), 1);
});
