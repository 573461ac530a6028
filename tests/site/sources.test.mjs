// Source files, from the disk to a call's result.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { author, page } from '../lib/project.mjs';

const config = (from, more = '') => `
[collections.goods]
from = "${from}"
sort = "-price"
${more}
[tools.get_goods]
description = "Lists the goods."
collection = "goods"
fields = ["name", "price", "code"]
params.least = { field = "price", match = "min" }
params.code = {}
`;

async function built(t, from, files, more) {
  const me = author(t, { 'out/index.html': page(), 'toolpage.toml': config(from, more), ...files });
  const goods = async (...args) => (await me.json('call', 'out', 'get_goods', ...args, '--no-browser')).value;
  return { ...me, goods, report: await me.json('build', 'out') };
}

const OAR = { name: 'Oar', price: 1234.5, code: '007' };
const CAFE = { name: 'Café', price: 2, code: '120' };
const SAVED = {
  'clean.csv': 'name,price,code\nCafé,2.0,120\nOar,1234.5,007\n',
  'spanish.csv':
    '\ufeffTarifas;;\r\n;;\r\nName;Price;Code;\r\nCafé;2,00;120;\r\nOar;1.234,50;007;\r\n;;;\r\n',
  'unicode.tsv': Buffer.from('\ufeffname\tprice\tcode\r\nCafé\t2\t120\r\nOar\t1234.5\t007\r\n', 'utf16le'),
  'goods.yaml': '- {name: Café, price: 2.0, code: "120"}\n- {name: Oar, price: 1234.5, code: 007}',
  'goods.json': JSON.stringify({ version: 1, goods: [CAFE, OAR] }),
};

for (const [name, content] of Object.entries(SAVED)) {
  test(`${name} gives the same answers as every other form`, async (t) => {
    const { report, goods } = await built(t, name, { [name]: content });
    assert.deepEqual([report.code, report.warnings], [0, []], report.error);
    assert.deepEqual(await goods(), { total: 2, items: [OAR, CAFE] });
    assert.deepEqual((await goods('least=2.5')).items, [OAR]);
    assert.deepEqual((await goods('code=120')).items, [CAFE]);
  });
}

test('an ambiguous number names its line, and the option that it names settles it', async (t) => {
  const files = { 'a.csv': 'name;price;code\nOar;1.234;x\n' };
  const { report } = await built(t, 'a.csv', files);
  assert.equal(report.code, 2);
  assert.match(report.error, /^a\.csv:2: "1\.234" .* `csv\.decimal`/);
  const { goods } = await built(t, 'a.csv', files, 'csv.decimal = ","');
  assert.equal((await goods()).items[0].price, 1234);
});

test('an id too long for JavaScript is found and returned digit for digit', async (t) => {
  const record = (last) => `{"name": "${last}", "price": 1, "code": 900719925474099${last}}\n`;
  const { goods } = await built(t, 'a.jsonl', { 'a.jsonl': record(2) + record(3) });
  assert.deepEqual((await goods('code=9007199254740993')).items, [
    { name: '3', price: 1, code: '9007199254740993' },
  ]);
});

test('a pattern follows links within the project, and none out of it', async (t) => {
  const me = await built(t, 'goods/*.json', { 'goods/oar.json': JSON.stringify(OAR) });
  me.write('common/cafe.json', JSON.stringify(CAFE));
  fs.symlinkSync('../common/cafe.json', path.join(me.dir, 'goods/cafe.json'));
  fs.symlinkSync('nowhere', path.join(me.dir, 'goods/.#oar.json'));
  assert.equal((await me.json('build', 'out')).code, 0);
  assert.deepEqual((await me.goods()).items, [OAR, CAFE]);

  const elsewhere = author(t, { 'private.json': JSON.stringify(OAR) });
  fs.symlinkSync(path.join(elsewhere.dir, 'private.json'), path.join(me.dir, 'goods/other.json'));
  assert.match((await me.json('build', 'out')).error, /^toolpage\.toml:3: "goods\/other\.json" is a link/);
});
