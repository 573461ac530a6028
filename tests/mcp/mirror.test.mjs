import assert from 'node:assert/strict';
import test from 'node:test';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { page } from '../lib/site.mjs';
import { namesOf, PATIENT, stage, stageMcp } from '../lib/stage.mjs';
import { outcomeOf, textOf } from '../lib/toolpage.mjs';

const NAMES = ['cart.add', 'cart_add', 'cart-add', 'open', 'call', '3d', 'n'.repeat(127), 'n'.repeat(128)];
const object = (properties, rest) => ({ type: 'object', properties, ...rest });
const PLAIN = object({ year: { type: 'integer', description: 'Año.', minimum: 1 } }, { required: ['year'] });
const ODD = {
  root_choice: {
    oneOf: [object({ a: { type: 'string' } }, { required: ['a'] }), object({ b: {} }, { required: ['b'] })],
  },
  referring: object({ a: { $ref: '#/$defs/a' } }, { $defs: { a: { type: 'string', enum: ['x'] } } }),
  recursive: object({ next: { $ref: '#' } }),
  nullable_items: object({ list: { type: 'array', items: { type: ['string', 'null'] } } }),
  no_items: object({ list: { type: 'array' } }),
  boolean_property: object({ any: true, none: false }),
  odd_key: object({ año: { type: 'integer' } }, { required: ['año'], additionalProperties: false }),
  odd_required: object({ a: { type: 'string', required: true } }, { required: 'a' }),
  odd_properties: object(7),
  not_an_object: { type: 'string' },
  a_list: [1],
  empty: {},
};

test('mirrored tools', async (t) => {
  const { client, use } = await stageMcp(
    t,
    `for (const name of ${JSON.stringify(NAMES)}) tool(name, () => name, { description: 'Is ' + name });
    for (const [name, inputSchema] of Object.entries(${JSON.stringify(ODD)})) tool(name, () => 'ran', { inputSchema });
    tool('plain', () => 1, { title: 'Plain', inputSchema: ${JSON.stringify(PLAIN)}, annotations: { readOnlyHint: true } });
    tool('pay', () => 1, { annotations: { consequentialHint: true } });
    const leaving = new AbortController();
    tool('leave', () => { setTimeout(() => leaving.abort()); }, {}, { signal: leaving.signal });`,
  );
  const { tools } = await client.listTools();
  const listed = (name) => tools.find((tool) => tool.name === name);
  const nextChange = () =>
    new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));

  await t.test("are in the first list, with the page's own definitions", () => {
    const { title, description, inputSchema, annotations } = listed('plain');
    assert.deepEqual([title, description, inputSchema], ['Plain', 'Test tool.', PLAIN]);
    assert.equal(annotations.readOnlyHint, true);
    assert.equal(listed('pay').annotations.destructiveHint, true);
  });

  await t.test('have distinct names that every client takes, each reaching its own tool', async () => {
    assert.equal(new Set(namesOf({ tools })).size, tools.length);
    for (const { name } of tools) assert.match(`mcp__toolpage__${name}`, /^[\w-]{1,64}$/);
    for (const name of NAMES) {
      const mirrored = tools.find(({ description }) => description === `Is ${name}`);
      assert.equal(textOf(await use(mirrored.name)), name);
    }
    assert.equal(listed('cart_add').description, 'Is cart_add');
    assert.match(textOf(await use('call', { tool: 'cart.add' })), /^cart\.add$/);
  });

  await t.test('have schemas that every client takes', () => {
    for (const name of Object.keys(ODD)) {
      const { inputSchema } = listed(name);
      assert.equal(inputSchema.type, 'object', name);
      for (const keyword of ['oneOf', 'anyOf', 'allOf']) assert.ok(!(keyword in inputSchema), name);
      assert.doesNotMatch(JSON.stringify(inputSchema), /\$ref|\$defs|"null"/, name);
    }
    assert.deepEqual(listed('referring').inputSchema.properties.a, { type: 'string', enum: ['x'] });
    assert.ok(listed('no_items').inputSchema.properties.list.items);
    assert.match(JSON.stringify(listed('odd_key')), /año/);
  });

  await t.test("are still checked against the page's own schema", async () => {
    for (const [name, input, outcome] of [
      ['root_choice', { a: 'x' }, 'done'],
      ['root_choice', { a: 'x', b: 1 }, 'invalid'],
      ['nullable_items', { list: [null] }, 'done'],
      ['odd_key', { año: 1 }, 'done'],
      ['odd_key', {}, 'invalid'],
      ['odd_properties', {}, 'done'],
      ['pay', {}, 'pending'],
    ])
      assert.equal(outcomeOf(await use(name, input)), outcome, `${name} ${JSON.stringify(input)}`);
  });

  await t.test('leave the list, with list_changed, when unregistered or closed', async () => {
    await Promise.all([nextChange(), use('leave')]);
    const remaining = namesOf({ tools }).filter((name) => name !== 'leave');
    assert.deepEqual(namesOf(await client.listTools()), remaining);
    await Promise.all([nextChange(), use('close')]);
    assert.equal(namesOf(await client.listTools()).includes('plain'), false);
  });
});

test('several named pages fit one list of 128, and one that fails costs the others nothing', async (t) => {
  const { me, site, url } = await stage(t, `tool('who', () => 'first');`);
  site.routes['/second'] = page(`tool('who', () => 'second');`);
  site.routes['/many'] = page(`for (let n = 0; n < 200; n++) tool('many_' + n, () => n);`);
  const { client, use } = await me.mcp([url, ...['/missing', '/second', '/many'].map(site.url), ...PATIENT]);

  const { tools, nextCursor } = await client.listTools();
  assert.ok(tools.length <= 128 && nextCursor === undefined);
  const results = [];
  for (const { name } of tools.filter(({ name }) => name.startsWith('who'))) results.push(await use(name));
  assert.deepEqual(
    results.map(({ content }) => content[0].text),
    ['first', 'second'],
  );
  assert.match(textOf(results[0]), /missing.*404/);

  const [many] = textOf(await use('tools')).match(/@\d+(?=\.)/);
  assert.equal(textOf(await use('call', { page: many, tool: 'many_199' })), '199');
});

test('initialize does not wait for a named page, and the first list does', async (t) => {
  const { me, site } = await stage(t);
  const { client } = await me.mcp([site.url('/hold/page'), ...PATIENT]);
  const listing = client.listTools();
  await client.ping();
  await site.release('/hold/page', page(`tool('slow', () => 1);`), { 'content-type': 'text/html' });
  assert.ok(namesOf(await listing).includes('slow'));
});
