import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { page } from '../lib/site.mjs';
import { PATIENT, stage, stageOpen } from '../lib/stage.mjs';

const inputSchema = {
  type: 'object',
  required: ['size'],
  additionalProperties: false,
  properties: {
    size: { type: 'string', enum: ['S', 'M'] },
    año: { type: 'integer', maximum: 2030 },
    code: { type: 'string', pattern: '^[A-Z]{3}$' },
    lines: { type: 'array', items: { type: 'object', properties: { count: { $ref: '#/$defs/count' } } } },
  },
  $defs: { count: { type: 'integer', minimum: 1 } },
};

test('bad input never reaches the tool; the error names the field, the value and what is allowed', async (t) => {
  const { tab } = await stageOpen(
    t,
    `let runs = 0; tool('order', () => ++runs, { inputSchema: ${JSON.stringify(inputSchema)} });`,
  );
  for (const [input, ...mentions] of [
    [{}, 'size', 'required', '"S"', '"M"'],
    [{ size: 'XL' }, 'size', '"XL"', '"S"', '"M"'],
    [{ size: 'S', año: '2027' }, 'año', '"2027"', 'integer'],
    [{ size: 'S', año: 2031 }, 'año', '2031', '2030'],
    [{ size: 'S', code: 'bog' }, 'code', '"bog"', '^[A-Z]{3}$'],
    [{ size: 'S', lines: [{}, { count: 0 }] }, 'lines[1].count', 'got 0', 'minimum'],
    [{ size: 'S', colour: 'red' }, 'colour', 'size', 'lines'],
    [{ size: 'XL', code: 7 }, 'size', 'code'],
  ]) {
    const { code, outcome, error } = await tab.call('order', '--input', JSON.stringify(input));
    assert.deepEqual([code, outcome], [2, 'invalid'], JSON.stringify(input));
    for (const words of mentions) assert.ok(error.includes(words), `${words} is not in: ${error}`);
  }
  assert.equal((await tab.call('order', 'size=S', 'año=2030')).value, 1);
});

test('a tool with an unusable schema is flagged and callable, and no $ref is fetched', async (t) => {
  const { me, site, url } = await stage(t);
  // Either copy would refuse the call below, had it been read.
  const strict = JSON.stringify({ type: 'object', required: ['never'] });
  const file = path.join(me.dir, 'schema.json');
  fs.writeFileSync(file, strict);
  site.routes['/schema.json'] = strict;
  const schemas = {
    web_ref: { type: 'object', $ref: site.url('/schema.json') },
    relative_ref: { type: 'object', $id: url, $ref: 'schema.json' },
    file_ref: { type: 'object', $ref: pathToFileURL(file).href },
    lost_ref: { type: 'object', properties: { a: { $ref: '#/$defs/absent' } } },
    odd_type: { type: 'object', properties: { a: { type: 'banana' } } },
    odd_pattern: { type: 'object', properties: { a: { pattern: '(' } } },
    odd_properties: { type: 'object', properties: 7 },
    not_an_object: { type: 'string' },
  };
  site.routes['/'] = page(`
    tool('sound', () => 1);
    for (const [name, inputSchema] of Object.entries(${JSON.stringify(schemas)}))
      tool(name, (input) => input, { inputSchema });`);
  const tab = await me.open(url, ...PATIENT);
  const listed = (name) => tab.tools.find((tool) => tool.name === name);
  const { stdout } = await me.run('tools', tab.page);

  assert.equal(listed('sound').schemaProblem, undefined);
  for (const [name, schema] of Object.entries(schemas)) {
    assert.deepEqual(listed(name).inputSchema, schema);
    assert.ok(listed(name).schemaProblem, name);
    assert.match(stdout, new RegExp(`^${name} .*unusable`, 'm'));
    const { outcome, value } = await tab.call(name, 'a=1');
    assert.deepEqual([outcome, value], ['done', { a: '1' }], name);
  }
  assert.equal(site.count('/schema.json'), 0);
});
