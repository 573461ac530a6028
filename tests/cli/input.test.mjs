import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { stageOpen } from '../lib/stage.mjs';

const inputSchema = {
  type: 'object',
  properties: {
    zip: { type: 'string' },
    año: { type: 'integer' },
    price: { type: 'number' },
    gift: { type: 'boolean' },
    limit: { type: ['integer', 'null'] },
    level: { enum: [1, '2'] },
    tags: { type: 'array', items: { type: 'string' } },
    sizes: { type: 'array', items: { $ref: '#/$defs/size' } },
    to: { type: 'object', properties: { zip: { type: 'string' }, floor: { type: 'integer' } } },
  },
  $defs: { size: { type: 'integer' } },
};

test('input', async (t) => {
  const { me, tab } = await stageOpen(
    t,
    `tool('echo', (input) => input, { inputSchema: ${JSON.stringify(inputSchema)} });`,
  );
  async function arrives(args, value) {
    assert.deepEqual(await tab.call('echo', ...args), { code: 0, outcome: 'done', value });
  }
  async function isRefused(args, reason) {
    const { code, outcome, error } = await tab.call('echo', ...args);
    assert.deepEqual([code, outcome], [2, 'invalid'], args.join(' '));
    assert.match(error, reason);
  }

  await t.test('key=value stays a string where the schema says so, or says nothing', async () => {
    for (const zip of ['01234', '1.10', '12345678901234567890', 'true', 'null', '', '[1]', '"a"', 'a=b c'])
      await arrives([`zip=${zip}`, `other=${zip}`], { zip, other: zip });
  });

  await t.test('key=value takes other types from the schema', async () => {
    await arrives([], {});
    await arrives(['año=2027', 'price=-1.5', 'gift=false'], { año: 2027, price: -1.5, gift: false });
    await arrives(['limit=null', 'level=1'], { limit: null, level: 1 });
    await arrives(['limit=5', 'level=2'], { limit: 5, level: '2' });
    await arrives(['tags=007', 'sizes=1', 'sizes=2'], { tags: ['007'], sizes: [1, 2] });
    await arrives(['sizes=[1,2]', 'to={"floor":3}'], { sizes: [1, 2], to: { floor: 3 } });
    await arrives(['to.zip=007', 'to.floor=2'], { to: { zip: '007', floor: 2 } });
    await arrives(['other:={"a":[null]}'], { other: { a: [null] } });
  });

  await t.test('an argument that does not fit is refused, not dropped or rounded', async () => {
    await isRefused(['zip'], /key=value/);
    await isRefused(['zip=1', 'zip=2'], /zip.*twice/);
    await isRefused(['año=soon'], /año.*soon.*integer/);
    await isRefused(['gift=maybe'], /gift.*maybe.*boolean/);
    await isRefused(['other:=nope'], /not JSON/);
    await isRefused(['año=12345678901234567890'], /12345678901234567890/);
    await isRefused(['año=123456789012345678901234567891'], /exactly/);
  });

  const value = { zip: 'año 🛫', to: { floor: 2 } };
  const text = JSON.stringify(value, null, 2);

  await t.test('--input takes JSON, or standard input', async () => {
    await arrives(['--input', text], value);
    const { stdout } = await me.start(['call', tab.page, 'echo', '--input', '-'], { stdin: text }).ended;
    assert.deepEqual(JSON.parse(stdout), value);
  });

  await t.test('--input takes a file, however an editor or PowerShell saved it', async () => {
    const windows = `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`;
    const utf16 = () => Buffer.from(windows, 'utf16le');
    for (const bytes of [text, windows, utf16(), utf16().swap16()]) {
      fs.writeFileSync(path.join(me.dir, 'input.json'), bytes);
      await arrives(['--input', '@input.json'], value);
    }
  });

  await t.test('--input that cannot be used says why', async () => {
    fs.writeFileSync(path.join(me.dir, 'latin1.json'), Buffer.from('{"zip":"año"}', 'latin1'));
    await isRefused(['--input', '@latin1.json'], /UTF-8/);
    await isRefused(['--input', '@absent.json'], /absent\.json/);
    await isRefused(['--input', '{zip: 1}'], /not JSON/);
    await isRefused(['--input', '-'], /not JSON/);
    await isRefused(['--input', '[1]'], /object/);
    await isRefused(['--input', '{}', 'zip=1'], /--input/);
  });
});
