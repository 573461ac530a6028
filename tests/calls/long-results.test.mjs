// Over MCP a long result is cut, says so, and can be read to its end.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { patient } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const TOOLS = page(`tool('give', ({ value }) => value);
  tool('throws', ({ value }) => { throw new Error(value); });
  tool('blob', () => 'x'.repeat(20_000_000));`);
const nextOffset = (result) => Number(result.content.at(-1).text.match(/"offset":(\d+)/)?.[1]);

test('with --max-result', async (t) => {
  const site = await serve(t, { '/': TOOLS });
  const { call, use } = await user(t).mcp(patient(site.url(), '--max-result', '100'));
  const readOn = (first, offset) => use('result', { call: first._meta['toolpage/call'], offset });
  async function readAll(first) {
    const parts = [first];
    while (nextOffset(parts.at(-1))) parts.push(await readOn(first, nextOffset(parts.at(-1))));
    for (const part of parts) {
      assert.ok([...part.content[0].text].length <= 100);
      assert.equal(outcomeOf(part), outcomeOf(first));
    }
    return parts.map(({ content }) => content[0].text).join('');
  }
  const text = Array.from({ length: 90 }, (_, n) => `${n} 😀ñ日\n"\\ `).join('');

  await t.test('a result that just fits is not cut', async () => {
    const value = '😀'.repeat(100);
    assert.equal(textOf(await call('give', { value })), value);
    assert.match(textOf(await call('give', { value: `${value}!` })), /Cut.*of 101/);
  });

  await t.test('nothing is lost of a text, an object, an envelope or an error', async () => {
    assert.equal(await readAll(await call('give', { value: text })), text);
    assert.deepEqual(JSON.parse(await readAll(await call('give', { value: { text } }))), { text });
    assert.equal(await readAll(await call('give', { value: { content: [{ type: 'text', text }] } })), text);
    assert.equal(await readAll(await call('throws', { value: text })), text);
  });

  await t.test('two results can be read at once, in any order', async () => {
    const values = [text, text.replaceAll('ñ', 'ü')];
    const firsts = await Promise.all(values.map((value) => call('give', { value })));
    assert.deepEqual(await Promise.all(firsts.map(readAll)), values);
    for (const offset of [300, 7, 0]) {
      const { content } = await readOn(firsts[0], offset);
      assert.equal(content[0].text, [...text].slice(offset, offset + 100).join(''));
    }
    assert.match(textOf(await readOn(firsts[0], 10 ** 9)), /End/);
  });

  await t.test('a result outlasts its page', async () => {
    const first = await call('give', { value: text });
    await use('close');
    assert.equal(await readAll(first), text);
  });
});

test('long results arrive whole, side by side and from a tool that leaves', async (t) => {
  const site = await serve(t, {
    '/': page(`tool('repeat', ({ start, part, leaves, wraps }) => {
      if (leaves) location.search = 'left';
      const text = start + part.repeat(100_000);
      return wraps ? [text] : text;
    });`),
  });
  const { call } = await user(t).mcp(patient(site.url(), '--max-result', '1000000'));
  async function check(input) {
    const text = input.start + input.part.repeat(100_000);
    assert.equal((await call('repeat', input)).content[0].text, input.wraps ? JSON.stringify([text]) : text);
  }
  // A surrogate pair starts at every even place, or at every odd one.
  const inputs = ['', 'a'].flatMap((start) => ['😀', '1\n', 'é"'].map((part) => ({ start, part })));
  await Promise.all(inputs.flatMap((input) => [check(input), check({ ...input, wraps: true })]));
  await check({ ...inputs[0], leaves: true });
});

test('by default, 20 MB come as 20,000 characters', async (t) => {
  const site = await serve(t, { '/': TOOLS });
  const { call, use } = await user(t).mcp(patient(site.url()));
  const first = await call('blob');
  assert.equal(first.content[0].text.length, 20_000);
  assert.ok(JSON.stringify(first).length < 21_000);
  const last = await use('result', { call: first._meta['toolpage/call'], offset: 19_999_997 });
  assert.equal(last.content[0].text, 'xxx');
});
