import assert from 'node:assert/strict';
import test from 'node:test';
import { stageMcp } from '../lib/stage.mjs';
import { outcomeOf, textOf } from '../lib/toolpage.mjs';

const text = (words) => ({ type: 'text', text: words });
const IMAGE = { type: 'image', mimeType: 'image/gif', data: 'R0lGODlhAQABAAAAACw=' };
const TOTAL = { type: 'object', properties: { total: { type: 'number' } }, required: ['total'] };
const OUTPUTS = {
  total: TOTAL,
  list: { type: 'array' },
  untyped: { properties: { total: {} } },
  broken: { type: 'object', properties: { total: { $ref: '#/absent' } } },
};

test('results', async (t) => {
  const { client, use, call } = await stageMcp(
    t,
    `const echo = ({ value }) => value;
    tool('echo', echo);
    tool('big', () => 12345678901234567890n);
    tool('throws', ({ value }) => { throw new Error(value); });
    for (const [name, outputSchema] of Object.entries(${JSON.stringify(OUTPUTS)})) tool(name, echo, { outputSchema });`,
  );
  // From here on the client checks results against the output schemas.
  const { tools } = await client.listTools();
  /** The same call by both routes: mirrored, and through `call`. */
  const both = (name, value) => Promise.all([use(name, { value }), call(name, { value })]);

  await t.test('a string arrives as it is, and any other value as JSON', async () => {
    const strings = ['1.10', '12345678901234567890', '', 'año 🛫\n', '{"a": 1}'];
    for (const value of [...strings, null, 0, false, [], { año: '1.10' }])
      for (const result of await both('echo', value)) {
        assert.deepEqual(result.content, [text(strings.includes(value) ? value : JSON.stringify(value))]);
        assert.deepEqual([outcomeOf(result), Boolean(result.isError)], ['done', false]);
      }
    assert.equal(textOf(await use('big')), '12345678901234567890');
  });

  await t.test('a thrown message arrives as it is, as an error', async () => {
    for (const result of await both('throws', 'El año "1.10"\nno vale')) {
      assert.deepEqual(result.content[0], text('El año "1.10"\nno vale'));
      assert.deepEqual([outcomeOf(result), result.isError], ['failed', true]);
    }
  });

  await t.test('an envelope passes through once, with its image', async () => {
    const content = [text(JSON.stringify({ content: [text('inner')] })), IMAGE];
    for (const result of await both('echo', { content, structuredContent: { a: 1 } })) {
      assert.deepEqual([result.content, result.structuredContent], [content, { a: 1 }]);
      assert.equal(outcomeOf(result), 'done');
    }
  });

  await t.test("an envelope's isError is kept, and its words are not repeated", async () => {
    const content = [text('Card declined.'), IMAGE];
    for (const result of await both('echo', { content, isError: true })) {
      assert.deepEqual([outcomeOf(result), result.isError], ['failed', true]);
      assert.deepEqual(result.content.slice(0, 2), content);
      assert.equal(textOf(result).split('Card declined.').length, 2);
    }
  });

  await t.test('a block that a client would refuse does not cost the result', async () => {
    const blocks = async (...content) => (await use('echo', { value: { content } })).content;
    for (const block of [
      ...[`data:image/gif;base64,${IMAGE.data}`, 'a', 'ab=', 'a-b_'].map((data) => ({ ...IMAGE, data })),
      { type: 'resource', resource: { uri: 'test://a', blob: 'Not base64!' } },
    ])
      assert.deepEqual(await blocks(block, IMAGE), [text(JSON.stringify(block)), IMAGE]);
    for (const annotations of [
      { priority: 5 },
      { lastModified: 'yesterday' },
      { lastModified: '2026-01-02' },
    ])
      assert.deepEqual(await blocks({ ...text('a'), annotations }), [text('a')]);
    const annotations = { priority: 0.5, lastModified: '2026-01-02T03:04:05.678+01:00' };
    const sound = { ...IMAGE, data: 'R0lG\nODk', annotations };
    assert.deepEqual(await blocks(sound), [sound]);
  });

  await t.test('data that only resembles an envelope or an error stays data', async () => {
    for (const value of [{ content: ['a'] }, { title: 'Post', content: [text('a')] }, { ok: false }])
      for (const result of await both('echo', value))
        assert.deepEqual([outcomeOf(result), JSON.parse(textOf(result))], ['done', value]);
  });

  await t.test('an outputSchema is listed, and gives structured content beside the text', async () => {
    assert.deepEqual(tools.find(({ name }) => name === 'total').outputSchema, TOTAL);
    for (const result of await both('total', { total: 1.5 }))
      assert.deepEqual([result.structuredContent, textOf(result)], [{ total: 1.5 }, '{"total":1.5}']);
    const wrapped = await use('total', {
      value: { content: [text('two')], structuredContent: { total: 2 } },
    });
    assert.deepEqual([wrapped.structuredContent, textOf(wrapped)], [{ total: 2 }, 'two']);
  });

  await t.test('a value against its outputSchema is reported, and not lost', async () => {
    for (const result of await both('total', { total: 'many' })) {
      assert.equal(result.structuredContent, undefined);
      assert.match(textOf(result), /{"total":"many"}/);
      assert.match(textOf(result), /outputSchema/);
    }
  });

  await t.test('an outputSchema that clients refuse does not cost the tool', async () => {
    for (const [name, value] of Object.entries({ list: [1], untyped: { total: 1 }, broken: { total: 1 } })) {
      const result = await use(name, { value });
      assert.deepEqual([outcomeOf(result), JSON.parse(result.content[0].text)], ['done', value], name);
    }
  });
});
