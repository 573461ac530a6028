// The inspector's page, driven by real clicks and keys. The cases of a test share one session, in order.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { hands } from '../lib/panel.mjs';
import { page } from '../lib/site.mjs';
import { MARKUP, RESULT, session } from './session.mjs';

const ORDER = {
  type: 'object',
  $defs: {
    address: { type: 'object', properties: { zip: { type: 'string' } }, required: ['zip'] },
    tree: { type: 'object', properties: { child: { $ref: '#/$defs/tree' } } },
  },
  properties: {
    item: { type: 'string', minLength: 2 },
    count: { type: 'integer', minimum: 1, default: 1 },
    note: { type: 'string', default: 'none' },
    day: { type: 'string', format: 'date' },
    gift: { type: 'boolean' },
    size: {
      oneOf: [
        { const: 1, title: 'Small' },
        { const: 2, title: 'Large' },
      ],
    },
    tags: { type: 'array', items: { type: 'string' } },
    to: { $ref: '#/$defs/address' },
    either: { type: ['string', 'number'] },
    tree: { $ref: '#/$defs/tree' },
  },
  required: ['item', 'count'],
};
const SHOP = page(`
  const text = (name) => ({ inputSchema: { type: 'object', properties: { [name]: { type: 'string' } } } });
  const offer = (options) => tool('order', (input) => input, { inputSchema: ${JSON.stringify(ORDER)} }, options);
  const first = new AbortController();
  offer({ signal: first.signal });
  tool('pay', ({ to }) => fetch('/signal/paid', { method: 'POST', body: to }).then(() => 'paid'),
    { ...text('to'), annotations: { consequentialHint: true } });
  tool('hang', (_, { signal }) => new Promise(() => {
    signal.onabort = () => fetch('/signal/aborted');
    fetch('/signal/hanging');
  }));
  tool('paint', () => { document.body.style.background = '#f00'; return 12345678901234567890123n; });
  tool('markup', () => { console.error('${MARKUP}'); return '${MARKUP}'; }, { description: '${MARKUP}', ...text('${MARKUP}') });
  tool('greet', () => 'Hello, ' + prompt('Who?', 'nobody'));
  fetch('/hold/away').then(() => first.abort()).then(() => fetch('/hold/back')).then(() => offer());`);

const field = (name) => `#fields [name=${name}]`;

test('a person tries a page’s tools', async (t) => {
  const { me, site, inspector, open, i } = await session(t, SHOP);
  const typed = async () => JSON.parse(await i.value('#json'));
  const order = { item: 'tea', count: 2, gift: false, size: 2, tags: ['b'], to: { zip: '01234' }, either: 7 };

  await t.test('tools are listed and filtered, with their facts and findings', async () => {
    await i.sees('#tools .name', /order/);
    await i.sees('#no-calls strong', ['No calls yet']);
    await i.type('#tool-filter', 'CONSEQUENTIAL pay');
    await i.sees('#tools .name', ['pay']);
    await i.choose('pay');
    await i.sees(
      '#tool-facts dd',
      new RegExp(`^Script,${site.origin},Top,.*:\\d+:\\d+,\\d+ characters,Each call`),
    );
    await i.sees('#tool .findings li', /\w/);
    await i.type('#tool-filter', 'zebra');
    await i.sees('#no-tools strong', ['No tool matches']);
    await i.type('#tool-filter', '');
  });

  await t.test('the form is validated as it is typed, and leaves out what is empty', async () => {
    await i.choose('order');
    assert.deepEqual(await typed(), { count: 1 });
    await i.sees('#validity', ['Still needed: item.']);
    await i.type(field('item'), 'tea');
    await i.sees('#validity .good', ['The input is valid.']);
    await i.type(field('count'), 'two');
    await i.sees('#validity .bad', /^count: got "two"; allowed: integer/);
    await i.tab.waitForSelector(`${field('count')}[aria-invalid=true]`);
    await i.type(field('count'), '2');
    await i.type(field('either'), '[');
    await i.sees('#validity .bad', /either is not JSON/);
    await i.type(field('either'), '7');
    await i.tab.type(field('gift'), 'f');
    await i.tab.type(field('size'), 'L');
    await i.type(field('zip'), '01234');
    for (const tag of ['a', 'b']) {
      await i.click('[aria-label="Add item to tags"]');
      await i.tab.keyboard.type(tag);
    }
    await i.click('[aria-label="Remove item from tags"]');
    assert.deepEqual(await typed(), order);
  });

  await t.test('what is typed outlasts the tool’s absence, and a visit to another', async () => {
    await i.click(field('item'));
    await site.release('/hold/away');
    await i.sees('#validity', /no longer on the page/);
    await site.release('/hold/back');
    await i.sees('#validity', ['The input is valid.']);
    await i.focusIs('item');
    await i.choose('hang');
    await i.choose('order');
    assert.equal(await i.value(field('zip')), '01234');
    await i.click('#run');
    await i.ends(1, 'done');
    assert.deepEqual(JSON.parse(await i.texts(RESULT)), order);
  });

  await t.test('JSON and the form stay in step, and neither loses anything', async () => {
    await i.click('#json-tab');
    await i.type('#json', '{"item":');
    await i.sees('#validity .bad', /JSON/);
    await i.type('#json', '{"item":"","count":9007199254740993,"day":"soon","x":[]}');
    await i.click('#form-tab');
    assert.equal(await i.value(field('count')), '9007199254740993');
    await i.type(field('note'), 'n');
    const text = (await i.value('#json')).replace(/\s/g, '');
    assert.equal(text, '{"item":"","count":9007199254740993,"note":"n","day":"soon","x":[]}');
    await i.click('#run');
    await i.ends(2, 'invalid');
  });

  await t.test('a result keeps its digits, and the picture shows the effect', async () => {
    await i.choose('paint');
    await i.click('#run');
    await i.sees(RESULT, ['12345678901234567890123']);
    await i.tab.waitForFunction(() => {
      const [image, pen] = [
        document.querySelector('#picture img'),
        new OffscreenCanvas(1, 1).getContext('2d'),
      ];
      if (image) pen.drawImage(image, 0, 0, 1, 1);
      const [red, green] = pen.getImageData(0, 0, 1, 1).data;
      return red > 200 && green < 50;
    });
  });

  await t.test('Cancel aborts the tool', async () => {
    await i.choose('hang');
    await i.click('#run');
    await site.requested('/signal/hanging');
    await i.click('#cancel');
    await site.requested('/signal/aborted');
    await i.ends(4, 'unknown');
  });

  await t.test('a question shows hidden characters, takes no focus, and Deny runs nothing', async () => {
    await i.choose('pay');
    await i.type(field('to'), 'a');
    for (const character of '\u202eb\u200d') await i.tab.keyboard.sendCharacter(character);
    await i.click('#run');
    await i.sees('#approval dd', ['pay', site.origin, 'You, in the inspector']);
    await i.sees('#approval pre', ['{\n  "to": "a\\u202eb\\u200d"\n}']);
    await i.sees('#approval mark', ['\\u202e', '\\u200d']);
    await i.focusIs('run');
    await i.answer('deny');
    await i.ends(5, 'denied');
    assert.equal(site.count('/signal/paid'), 0);
  });

  await t.test('a second question moves nothing, and is answered on its own', async () => {
    const where = async () => (await i.tab.$('#approve')).boundingBox();
    await i.type(field('to'), 'Ada');
    await i.click('#run');
    await i.sees('#approval pre', /Ada/);
    const first = await where();
    await i.type(field('to'), 'Grace Brewster Murray Hopper, of Arlington in Virginia');
    await i.click('#run');
    await i.sees('#approval-count', ['1 more waiting']);
    await i.answer('approve');
    assert.equal((await site.requested('/signal/paid')).body, 'Ada');
    await i.sees('#approval pre', /Grace/);
    await i.focusIs('approval');
    assert.deepEqual(await where(), first);
    await i.answer('deny');
    await i.ends(7, 'denied');
    assert.equal(site.count('/signal/paid'), 1);
  });

  await t.test('markup from the page is text everywhere', async () => {
    await i.choose('markup');
    await i.sees('#tool-about .description, #fields .name', [MARKUP, MARKUP]);
    await i.click('#run');
    await i.sees(`#call [data-part=Console] p, ${RESULT}`, [MARKUP, MARKUP]);
    assert.equal(await i.tab.$('b, img[src*=markup]'), null);
  });

  await t.test('the keyboard alone chooses, runs and answers', async () => {
    await i.type('#tool-filter', 'greet');
    await i.sees('#tools .name', ['greet']);
    await i.press('Tab', 'ArrowDown');
    await i.sees('#tool-about h2', ['greet']);
    await i.press('Enter');
    await i.focusIs('run');
    await i.press('Enter');
    await i.sees('#last-run button', ['Review']);
    await i.press('Tab', 'Tab', 'Enter');
    await i.focusIs('approval');
    await i.press('Tab');
    await i.focusIs('reply');
    await i.chord('Control', 'a');
    await i.tab.keyboard.type('Ada');
    await i.tab.waitForSelector('#approve[aria-disabled=false]');
    await i.press('Tab', 'Tab', 'Enter');
    await i.sees(RESULT, ['Hello, Ada']);
    await i.focusIs('run');
  });

  await t.test('calls are filtered, replayed and edited', async () => {
    await i.type('#call-filter', 'order done');
    await i.sees('#call-count', ['1 of 9']);
    await i.click('#calls .row');
    await i.click('#replay');
    await i.ends(10, 'done');
    assert.deepEqual(JSON.parse(await i.texts(RESULT)), order);
    await i.click('#edit');
    await i.until(typed, order);
  });

  await t.test('the calls in view are exported as a suite that passes, or as commands', async () => {
    await i.click('#export');
    await i.until(() => i.value('#export-text'), /functionName/);
    const suite = await i.value('#export-text');
    assert.deepEqual(suite.match(/"functionName": "\w+"/g), Array(2).fill('"functionName": "order"'));
    fs.writeFileSync(path.join(me.dir, 'suite.json'), suite);
    await i.tab.type('#export-format', 'S');
    await i.until(() => i.value('#export-text'), /toolpage call .* order .*01234/);
    await i.press('Escape');
    await i.focusIs('export');
    site.routes['/'] = SHOP.replace(/fetch\('\/hold.*/, '');
    const { code, stdout } = await me.run('test', site.url(), 'suite.json');
    assert.equal(code, 0, stdout);
  });

  await t.test('with no model, the chat says how to name one', async () => {
    await i.click('#timeline-tab');
    await i.press('ArrowRight');
    await i.sees('#no-chat', /--model/);
    await i.press('ArrowLeft');
  });

  await t.test('it fits a desktop’s height and a phone’s width', async () => {
    assert.ok(await i.tab.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
    await i.tab.setViewport({ width: 360, height: 740 });
    await i.until(() => i.tab.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
  });

  await t.test('a wrong token and a server that has ended are each explained', async () => {
    const stranger = hands(await open(inspector.url.replace(/#.*/, '#wrong')));
    await stranger.sees('#blocked strong', ['This address has no valid token']);
    await stranger.tab.close();
    await i.tab.bringToFront();
    inspector.child.kill('SIGINT');
    await i.sees('#connection', /Disconnected/);
    assert.deepEqual(i.tab.errors, []);
  });
});
