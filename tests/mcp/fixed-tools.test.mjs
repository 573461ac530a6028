import assert from 'node:assert/strict';
import test from 'node:test';
import { BARRIER, namesOf, PATIENT, stage } from '../lib/stage.mjs';
import { outcomeOf, textOf } from '../lib/toolpage.mjs';

const FIXED = ['call', 'close', 'discover', 'open', 'result', 'tools'];
const inputSchema = {
  type: 'object',
  required: ['size'],
  properties: { size: { enum: ['S', 'M'], description: 'Tamaño.' }, count: { type: 'integer', maximum: 9 } },
};
const SCRIPT = `${BARRIER}
  tool('order', (input) => input, { description: 'Orders a pizza.', inputSchema: ${JSON.stringify(inputSchema)} });
  tool('where', () => location.search);
  tool('long', () => '0123456789'.repeat(2500));
  tool('pay', () => fetch('/signal/paid'), { annotations: { consequentialHint: true } });
  fetch('/hold/grow').then(() => tool('grown', () => 1)).then(() => fetch('/signal/grown'));`;

test('the fixed tools reach everything', async (t) => {
  const { me, site, url } = await stage(t, SCRIPT);
  const { client, use, call } = await me.mcp(PATIENT);
  function assertRefused(result, reason) {
    assert.equal(result.isError, true);
    assert.match(textOf(result), reason);
  }

  await t.test('they are listed with no page open, and say to open one', async () => {
    const names = namesOf(await client.listTools());
    for (const name of FIXED) assert.ok(names.includes(name), name);
    assertRefused(await call('order'), /Open a page/);
    assertRefused(await use('open', { url: site.url('/missing') }), /404/);
  });

  await t.test('open answers with all that a caller needs, and mirrors nothing', async () => {
    const result = await use('open', { url });
    assert.ok(!result.isError);
    const text = textOf(result);
    for (const words of [
      '@1',
      url,
      'Orders a pizza.',
      'size: "S"|"M"',
      'Tamaño.',
      'count?: integer',
      '"maximum":9',
    ])
      assert.ok(text.includes(words), `${words} is not in: ${text}`);
    assert.match(text, /^pay.*consequential/m);
    assert.equal(textOf(await use('tools')), text);
    assert.ok(!namesOf(await client.listTools()).includes('order'));
  });

  await t.test('call gives the value, its outcome and an id', async () => {
    const result = await call('order', { size: 'M' });
    assert.deepEqual(result.content, [{ type: 'text', text: '{"size":"M"}' }]);
    assert.deepEqual([outcomeOf(result), Boolean(result.isError)], ['done', false]);
    assert.deepEqual((await use('result', { call: result._meta['toolpage/call'] })).content, result.content);
  });

  await t.test('calls run together, and each gets its own answer', async () => {
    const ids = Array.from({ length: 32 }, (_, id) => `call ${id}`);
    const results = await Promise.all(ids.map((id) => call('meet', { count: ids.length, id })));
    assert.deepEqual(results.map(textOf), ids);
    assert.equal(new Set(results.map(({ _meta }) => _meta['toolpage/call'])).size, ids.length);
  });

  await t.test('a long result is cut, and result reads on', async () => {
    const first = await call('long');
    assert.equal(first.content[0].text.length, 20_000);
    assert.match(textOf(first), /"offset":20000/);
    const rest = await use('result', { call: first._meta['toolpage/call'], offset: 20_000 });
    assert.equal(first.content[0].text + rest.content[0].text, '0123456789'.repeat(2500));
  });

  await t.test('a change in the tools is mentioned once', async () => {
    await site.release('/hold/grow');
    await site.requested('/signal/grown');
    assert.match(textOf(await call('where')), /tools changed[\s\S]*grown/);
    assert.doesNotMatch(textOf(await call('where')), /grown/);
  });

  // After the held fetch has ended: until then, an unknown tool might still come.
  await t.test('a wrong call is an error that a model can read', async () => {
    for (const [input, reason] of [
      [{ tool: 'order', input: { size: 'XL' } }, /size.*"XL".*"S"\|"M"/],
      [{ tool: 'ordre' }, /ordre.*order/],
      [{ tool: 'order', size: 'M' }, /inside `input`/],
      [{ tool: 'where', page: '@99' }, /@99/],
      [{}, /tool/],
    ]) {
      const result = await use('call', input);
      assertRefused(result, reason);
      assert.equal(outcomeOf(result), 'invalid');
      assert.equal(typeof result._meta['toolpage/call'], 'string');
    }
    await assert.rejects(use('absent'), { code: -32602 });
  });

  await t.test('a consequential call is pending, which is no error', async () => {
    const result = await call('pay');
    assert.deepEqual([outcomeOf(result), Boolean(result.isError)], ['pending', false]);
    assert.ok(textOf(result).includes(result._meta['toolpage/call']));
    assert.equal(site.count('/signal/paid'), 0);
  });

  await t.test('the page has to be named while two are open', async () => {
    const [page] = textOf(await use('open', { url: `${url}?second` })).match(/@\d+/);
    assertRefused(await call('where'), /which page/);
    assertRefused(await use('close'), /which page/);
    assert.equal(textOf(await use('call', { tool: 'where', page })), '?second');
    assert.ok(!(await use('close', { page: '@1' })).isError);
    assertRefused(await use('tools', { page: '@1' }), /closed/);
    assert.equal(textOf(await call('where')), '?second');
  });
});
