// Odd results and odd errors.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertDone, assertEnded, PING, stage } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const EVALUATES = page(`${PING}
  const nest = (depth) => { let value = 1; while (depth--) value = [value]; return value; };
  const fail = (error) => { throw error; };
  tool('give', ({ code }) => eval(code));
  tool('echo', (input) => input);`);
const CYCLE = 'const a = {}; a.a = a; a';
const DEEP = `${'['.repeat(1000)}1${']'.repeat(1000)}`;

test('from a shell', async (t) => {
  const { me, scene } = await stage(t);
  const give = (tab, code) => tab.call('give', '--input', JSON.stringify({ code }));

  await scene('values keep their type and digits', EVALUATES, async ({ tab }) => {
    const values = [
      '',
      '123',
      '1.10',
      '12345678901234567890',
      '{"a":1}',
      'null',
      'a\n\0b\u2028😀',
      0,
      false,
      0.1,
      1e21,
      [],
      { año: 'Ã±', z: 1, a: null },
      { ok: false },
    ];
    for (const value of values) assertDone(await give(tab, `(${JSON.stringify(value)})`), value);
    assertDone(await give(tab, 'undefined'), null);
    assertDone(await give(tab, 'new Date(0)'), '1970-01-01T00:00:00.000Z');
    assertDone(await give(tab, '({ then: (resolve) => resolve(7) })'), 7);
    assertDone(await tab.call('echo', '--input', JSON.stringify({ values })), { values });
  });

  await scene('a BigInt, a lone surrogate and deep nesting arrive exactly', EVALUATES, async ({ tab }) => {
    const printed = async (code) =>
      (await me.run('call', tab.handle, 'give', `code=${code}`, '--json')).stdout.replace(/\s/g, '');
    assert.match(await printed('2n ** 70n'), /"value":1180591620717411303424\b/);
    assert.match(await printed('({ id: [2n ** 70n] })'), /"id":\[1180591620717411303424\]/);
    assert.ok((await printed('nest(1000)')).includes(DEEP));
    assertDone(await give(tab, "'a\\ud800b'"), 'a\ud800b');
    assertDone(await give(tab, "({ '\\udc00': 1 })"), { '\udc00': 1 });
    for (const code of ["'a\\ud800b'", 'nest(1000)']) {
      assert.equal((await me.run('call', tab.handle, 'give', `code=${code}`)).code, 0);
    }
  });

  await scene(
    'a value with no JSON form is failed, and says that the tool finished',
    EVALUATES,
    async ({ tab }) => {
      const codes = [
        CYCLE,
        'Symbol()',
        '() => 1',
        'NaN',
        'new Map([[1, 2]])',
        'document.body',
        'window',
        "({ get a() { fail('no') } })",
      ];
      for (const code of codes) assertEnded(await give(tab, code), 'failed', /did finish/);
      assertDone(await tab.call('ping'), 'pong');
    },
  );

  await scene("an error keeps the page's message", EVALUATES, async ({ tab }) => {
    const errors = {
      "fail(new Error('sin año'))": /sin año/,
      "Promise.reject('just text')": /just text/,
      "fail({ code: 'E42' })": /E42/,
      "fail(new DOMException('gave up', 'AbortError'))": /gave up/,
      "fail(new Error('a\\ud800b'))": /a.+b/,
      'fail(new RangeError())': /RangeError/,
      'fail(undefined)': /./,
      "fail('')": /./,
      'fail(Symbol())': /./,
      'fail(Object.create(null))': /./,
      "({ isError: true, content: [{ type: 'text', text: 'card declined' }] })": /card declined/,
    };
    for (const [code, message] of Object.entries(errors))
      assertEnded(await give(tab, code), 'failed', message);
  });

  await scene(
    'a page whose libraries replace built-ins',
    page(`JSON.stringify = JSON.parse = () => 'wrong'; Array.prototype.toJSON = undefined;
      window.setTimeout = () => 0; var Node = 1, Map = function () {};
      tool('give', ({ n }) => ({ list: [n] })); tool('empty', () => ({}));`),
    async ({ tab }) => {
      assertDone(await tab.call('give', '--input', '{"n":1}'), { list: [1] });
      assertDone(await tab.call('empty'), {});
    },
  );
});

test('over MCP, odd values leave the connection whole', async (t) => {
  const site = await serve(t, { '/': EVALUATES });
  const { call } = await user(t).mcp([site.url(), '--wait', '20', '--timeout', '3600']);
  const cases = [
    [CYCLE, 'failed', 'did finish'],
    ['Symbol()', 'failed', 'did finish'],
    ['2n ** 70n', 'done', '1180591620717411303424'],
    ["'a\\ud800b'", 'done', 'b'],
    ["({ content: [{ type: 'text', text: 'a\\ud800b' }] })", 'done', 'b'],
    ['nest(1000)', 'done', DEEP],
    ["({ content: [{ type: 'text', text: 'top' }], structuredContent: { a: nest(1000) } })", 'done', 'top'],
    ["({ content: [{ type: 'image' }, { type: 'text', text: 7 }, null] })", 'done', '7'],
    ["'1.10'", 'done', '1.10'],
  ];
  for (const [code, outcome, text] of cases) {
    const result = await call('give', { code });
    assert.equal(outcomeOf(result), outcome, code);
    assert.ok(textOf(result).includes(text), `${code}: ${textOf(result)}`);
  }
  const image = { type: 'image', mimeType: 'image/gif', data: 'R0lGODlhAQABAAAAACwAAAAAAQABAAA=' };
  assert.deepEqual((await call('echo', { content: [image] })).content, [image]);
});
