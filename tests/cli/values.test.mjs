import assert from 'node:assert/strict';
import test from 'node:test';
import { stageOpen } from '../lib/stage.mjs';

const STRINGS = ['1.10', '12345678901234567890', '', 'null', 'true', '{"a": 1}', 'año', ' 🛫\n\t"\\\0\u2028'];
const OTHERS = [null, 0, false, 1.1, -1e-7, 1e21, 2 ** 53 - 1, [], {}, { año: ['1.10', null, { '': '' }] }];

test('values', async (t) => {
  const { me, tab } = await stageOpen(
    t,
    `tool('echo', ({ value }) => value);
    tool('big', () => ({ id: 12345678901234567890n }));
    tool('ordered', () => ({ z: 1, a: 2 }));
    tool('long', () => 'añ🛫'.repeat(300_000));
    tool('circular', () => { const loop = {}; loop.loop = loop; return loop; });
    tool('throws', ({ value }) => { throw new TypeError(value); });
    tool('rejects', ({ value }) => Promise.reject(value));
    tool('aborts', ({ value }) => { throw new DOMException(value, 'AbortError'); });`,
  );
  const send = (name, value) => tab.call(name, '--input', JSON.stringify({ value }));
  const printed = async (...args) => (await me.run('call', tab.page, ...args)).stdout;

  await t.test('go in and come out exactly', async () => {
    for (const value of [...STRINGS, ...OTHERS])
      assert.deepEqual(await send('echo', value), { code: 0, outcome: 'done', value });
  });

  await t.test('are null when the tool returns nothing', async () => {
    assert.deepEqual(await tab.call('echo'), { code: 0, outcome: 'done', value: null });
  });

  await t.test('keep their digits and the order of their keys in print', async () => {
    assert.equal(await printed('echo', 'value=1.10'), '1.10\n');
    assert.match(await printed('big'), /"id": 12345678901234567890\n/);
    assert.match(await printed('big', '--json'), /"id":12345678901234567890}/);
    assert.match(await printed('ordered', '--json'), /{"z":1,"a":2}/);
  });

  await t.test('are printed whole', async () => {
    assert.ok((await printed('long')) === `${'añ🛫'.repeat(300_000)}\n`);
  });

  await t.test('with no JSON form fail, saying that the tool did finish', async () => {
    const { code, outcome, error } = await tab.call('circular');
    assert.deepEqual([code, outcome], [1, 'failed']);
    assert.match(error, /finish/);
  });

  await t.test('that are thrown arrive as the error', async () => {
    for (const name of ['throws', 'rejects', 'aborts'])
      for (const error of ['1.10', 'El año "2027"\nno vale'])
        assert.deepEqual(await send(name, error), { code: 1, outcome: 'failed', error });
    assert.deepEqual(JSON.parse((await send('rejects', { status: 409 })).error), { status: 409 });
    const silent = await tab.call('rejects');
    assert.deepEqual([silent.code, silent.outcome], [1, 'failed']);
  });
});
