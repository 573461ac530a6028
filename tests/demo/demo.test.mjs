// `toolpage demo` in a person's browser. What an agent achieved is judged by the store of its copy of the app.
import assert from 'node:assert/strict';
import test from 'node:test';
import { findAirport } from '../../examples/flights/airports.js';
import { schedule } from '../../examples/flights/flights.js';
import { serveDemo } from '../lib/demo.mjs';
import { driver } from '../lib/driver.mjs';
import { PLATFORM, RUNTIME, user } from '../lib/toolpage.mjs';

/** Runs in the demo's page. It notes, in each new copy of the app, all that reaches it from an agent. */
function spy() {
  function watch({ target: { contentWindow: view, contentDocument: page } }) {
    if (!view) return;
    const seen = { clicks: [], keys: '', tools: [], calls: [] };
    view.seen = seen;
    view.addEventListener('click', ({ target }) => seen.clicks.push(target.id || target.textContent), true);
    view.addEventListener(
      'keydown',
      ({ key }) => {
        seen.keys += key;
      },
      true,
    );
    const context = page.modelContext;
    const { getTools, executeTool } = context;
    context.getTools = async () => {
      const tools = await getTools.call(context);
      seen.tools.push(
        ...tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
      );
      return tools;
    };
    context.executeTool = async (tool, input) => {
      const received = await executeTool.call(context, tool, input);
      seen.calls.push({ sent: `${tool.name} ${JSON.stringify(input)}`, received });
      return received;
    };
  }
  document.addEventListener('load', watch, true);
}

const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);
const reaches = (page, agent, state) => page.waitForSelector(`#${agent}[data-state=${state}]`);
const appOf = async (page, agent) => (await page.$(`#${agent} iframe`)).contentFrame();
const seenBy = (page, agent) =>
  page.$eval(`#${agent} iframe`, (frame) => JSON.parse(JSON.stringify(frame.contentWindow.seen)));

async function bookingOf(page, agent) {
  const app = await appOf(page, agent);
  return app.evaluate(
    async () => (await import(new URL('store.js', location.href).href)).openBooking({}).booking,
  );
}

async function assertBooked(page, agent) {
  await reaches(page, agent, 'booked');
  const { flight, passenger, reference } = await bookingOf(page, agent);
  const day = new Date(flight.date).toLocaleDateString('en-GB', {
    day: 'numeric',
    month: 'long',
    timeZone: 'UTC',
  });
  assert.equal(await textOf(page, '#particulars'), `on ${day}, for ${passenger}.`);
  const nonstops = schedule(findAirport('BOG'), findAirport('MAD'), flight.date).filter(({ via }) => !via);
  assert.equal(flight.id, nonstops.sort((a, b) => a.price - b.price)[0].id);
  assert.match(await textOf(page, `#${agent} .status`), new RegExp(`${reference} for \\$${flight.price}\\b`));
  return flight;
}

/** The exchanges in a panel's log, once its counts are known to be their sums. */
async function logOf(page, agent) {
  const log = await page.$$eval(`#${agent} .log li`, (rows) =>
    rows.map((row) => ({
      sent: row.querySelector('.sent').textContent,
      received: row.querySelector('.received').textContent,
    })),
  );
  const characters = log.map(({ sent, received }) => sent + received).join('').length;
  assert.equal(await textOf(page, `#${agent} .steps`), String(log.length));
  assert.equal(await textOf(page, `#${agent} .characters`), characters.toLocaleString('en'));
  return { log, characters };
}

async function assertToolAgentBooks(t, page) {
  await reaches(page, 'tools', 'asking');
  assert.equal(await bookingOf(page, 'tools'), undefined);
  const question = await textOf(page, '.approval');
  await page.click('.approve');
  const flight = await assertBooked(page, 'tools');
  assert.ok(question.includes(`$${flight.price}`), question);

  const {
    log: [listing, ...logged],
    characters,
  } = await logOf(page, 'tools');
  const { clicks, keys, tools, calls } = await seenBy(page, 'tools');
  assert.deepEqual({ clicks, keys, calls }, { clicks: [], keys: '', calls: logged });
  assert.equal(calls.length, 2);
  assert.equal(new Set(tools.map(({ name }) => name)).size, 3);
  for (const { name, description, inputSchema } of tools) {
    const parameters = Object.entries(inputSchema.properties).flatMap(([key, each]) => [
      key,
      each.description,
    ]);
    for (const text of [name, description, ...parameters]) assert.ok(listing.received.includes(text), text);
  }
  assert.ok(characters <= 2900, `${characters} characters`);
  t.diagnostic(`tool agent: 3 steps, ${characters} characters`);
}

test('the demo', async (t) => {
  const { url } = await serveDemo(t, user(t), '--no-open');
  const { open } = await driver(t);
  async function start(query, viewport) {
    const page = await open(url + query, viewport);
    await page.evaluate(spy);
    await page.click('#run');
    return page;
  }
  const page = await start('?fast');

  await t.test('says what runs it', async () => {
    assert.equal(await textOf(page, '#runtime'), `WebMCP: ${RUNTIME}`);
    for (const agent of ['dom', 'tools'])
      assert.match(await textOf(page, `#${agent}`), /no model is involved/);
  });

  await t.test('first design: the DOM agent books, by clicks and keys alone', async (t) => {
    const flight = await assertBooked(page, 'dom');
    const { log, characters } = await logOf(page, 'dom');
    const { clicks, ...others } = await seenBy(page, 'dom');
    assert.deepEqual(clicks, ['date', 'Search flights', 'Select', 'passenger', `Book for $${flight.price}`]);
    assert.deepEqual(others, { keys: `${flight.date}Ada Lovelace`, tools: [], calls: [] });
    const looks = log.filter(({ sent }) => sent === 'snapshot');
    assert.deepEqual([looks.length, log.length], [4, 4 + clicks.length]);
    for (const { number, price } of schedule(flight.origin, flight.destination, flight.date)) {
      assert.ok(looks[1].received.includes(number) && looks[1].received.includes(`$${price}`), number);
    }
    t.diagnostic(`DOM agent: ${log.length} steps, ${characters} characters`);
  });

  await t.test('first design: the tool agent books once it is approved', (t) =>
    assertToolAgentBooks(t, page),
  );

  await t.test('Deny, by keyboard, books nothing', async () => {
    await page.focus('#tools .run');
    await page.keyboard.press('Enter');
    await reaches(page, 'tools', 'asking');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await reaches(page, 'tools', 'denied');
    assert.equal(await bookingOf(page, 'tools'), undefined);
    assert.deepEqual(
      (await seenBy(page, 'tools')).calls.map(({ sent }) => sent.split(' ')[0]),
      ['search_flights'],
    );
  });

  await t.test(
    'the switch calls off a run, and ships a design with none of the old ids or classes',
    async () => {
      const names = async () =>
        (await appOf(page, 'dom')).evaluate(() =>
          [document, ...[...document.querySelectorAll('template')].map(({ content }) => content)]
            .flatMap((root) => [...root.querySelectorAll(':not(template)')])
            .flatMap(({ id, classList }) => [id, ...classList].filter(Boolean)),
        );
      const before = await names();
      await page.click('#tools .run');
      await reaches(page, 'tools', 'asking');
      await page.click('#redesign');
      await Promise.all([reaches(page, 'dom', 'ready'), reaches(page, 'tools', 'ready')]);
      assert.equal(await page.evaluate(() => location.search), '?fast&redesign');
      assert.equal(await page.$('.approval'), null);
      assert.equal((await logOf(page, 'tools')).characters, 0);
      assert.deepEqual(
        (await names()).filter((name) => before.includes(name)),
        [],
      );
    },
  );

  await t.test('redesign: the DOM agent gets past the banner, then fails on a selector', async (t) => {
    await page.click('#run');
    await reaches(page, 'dom', 'failed');
    assert.match(await textOf(page, '#dom .status'), /nothing on the page matches #origin/);
    assert.deepEqual((await seenBy(page, 'dom')).clicks, ['consent', 'Accept all', 'leg-day']);
    assert.equal(await bookingOf(page, 'dom'), undefined);
    const { log, characters } = await logOf(page, 'dom');
    assert.match(log[1].received, /^div#consent.* intercepted the click$/);
    t.diagnostic(`DOM agent: ${log.length} steps, ${characters} characters`);
  });

  await t.test('redesign: the tool agent books as before, behind the banner', async (t) => {
    await assertToolAgentBooks(t, page);
    assert.ok(await (await appOf(page, 'tools')).$('#consent'));
    assert.deepEqual(page.errors, []);
  });

  await t.test('redesign: the banner takes a real click, and a person can then book', async () => {
    const app = await open(`${url}flights/?redesign`);
    await assert.rejects(app.click('#trip-finder [type=submit]'), /covered by <div#consent>/);
    await app.click('#consent button');
    await app.click('#trip-finder [type=submit]');
    await app.click('.offer-direct button');
    await app.type('#traveller', 'Ana Muñoz\n');
    await app.waitForSelector('.voucher');
    assert.match(await textOf(app, '.voucher'), /BOG → MAD.*Ana Muñoz/s);
  });

  await t.test('both agents book at phone width, where nothing overflows', async (t) => {
    const phone = await start('?fast', { width: 360, height: 740 });
    await assertBooked(phone, 'dom');
    await assertToolAgentBooks(t, phone);
    assert.ok(await phone.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });

  await t.test('reduced motion takes the pauses away', { skip: PLATFORM === 'firefox' }, async () => {
    const calm = await open(url);
    await calm.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }]);
    await calm.evaluate(() => {
      window.setTimeout = () => {};
    });
    await calm.click('#dom .run');
    await calm.waitForFunction(() => document.querySelector('#dom').dataset.state === 'booked');
  });

  await t.test('?redesign starts with the switch on', async () => {
    const shipped = await start('?redesign&fast');
    await reaches(shipped, 'dom', 'failed');
    assert.ok(await shipped.$('#redesign:checked'));
  });
});
