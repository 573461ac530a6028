import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { client, runningInspectors, viewer } from '../lib/inspected.mjs';
import { page, serve } from '../lib/site.mjs';
import { PATIENT, stage } from '../lib/stage.mjs';
import { outcomeOf, PLATFORM, textOf, user } from '../lib/toolpage.mjs';

const SHOP = page(`
  tool('digits', () => JSON.rawJSON('12345678901234567890'));
  tool('grow', () => { tool('grown', () => 1); });
  tool('buy', () => 'bought', { annotations: { consequentialHint: true } });
  tool('go', ({ url }) => { location.href = url; });
  tool('embed', ({ url }) => new Promise((onload) => {
    document.body.append(Object.assign(document.createElement('iframe'), { src: url, onload }));
  }).then(() => 'ended'));
  tool('reach', async ({ url, token }) => {
    const asked = [{ mode: 'no-cors' }, { method: 'POST', headers: { authorization: 'Bearer ' + token } }];
    const answers = await Promise.allSettled(asked.map((options) => fetch(url + 'api/events', options)));
    return answers.map(({ status }) => status);
  });`);

/** The sockets that are connected to a port of this machine. */
const connectionsTo = (port) =>
  fs
    .readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .filter((line) => line.includes(`:${Number(port).toString(16).toUpperCase().padStart(4, '0')} 01 `));

test('a person looks on while an agent works', async (t) => {
  const me = user(t);
  const site = await serve(t, { '/': SHOP, '/other': page(`tool('other', () => 2);`) });
  const agent = await me.mcp(['--inspect', ...PATIENT]);
  const heard = [await agent.client.listTools(), agent.client.getInstructions()];
  async function use(name, input) {
    heard.push(await agent.use(name, input));
    return heard.at(-1);
  }
  const open = async (url) => textOf(await use('open', { url })).match(/@\d+/)[0];
  const shop = await open(site.url());
  const call = (tool, input) => use('call', { page: shop, tool, input });
  const [url] = await runningInspectors(t, me);
  const { port, token } = client(url);

  await t.test('neither the agent nor its page can reach the inspector', async () => {
    const addresses = ['127.0.0.1', 'localhost', 'a.localhost'].map((name) => `http://${name}:${port}/`);
    for (const address of addresses) {
      assert.match(textOf(await agent.call('reach', { url: address, token })), /"rejected","rejected"/);
      for (const tool of ['open', 'discover'])
        assert.match(textOf(await agent.use(tool, { url: `${address}#${token}` })), /Toolpage's inspector/);
    }
    // Firefox gives a refused frame no event to wait for.
    if (PLATFORM !== 'firefox') assert.match(textOf(await agent.call('embed', { url })), /ended/);
    assert.deepEqual(connectionsTo(port), []);
    site.routes['/moved'] = (_, response) => response.writeHead(302, { location: url }).end();
    assert.match(textOf(await agent.use('open', { url: site.url('/moved') })), /Toolpage's inspector/);
    // Another name is let through, and is turned away at the door if it leads there.
    if (PLATFORM !== 'firefox')
      assert.match(textOf(await agent.use('open', { url: `http://a.test:${port}/#${token}` })), /403/);
    assert.match(textOf(await agent.call('go', { url })), /Toolpage's inspector/);
  });

  const person = await viewer(t, url);
  const last = (tool, holds) =>
    person.until(({ calls }) => [...calls.values()].findLast((each) => each.tool === tool && holds(each)));

  await t.test('its calls show, earlier ones too', async () => {
    assert.equal(person.state.session.command, 'mcp');
    assert.equal((await person.ended(1)).tool, 'reach');
    await call('digits', { a: [1] });
    const { by, page, input, value } = await last('digits', ({ value }) => value);
    assert.deepEqual([by, page, input, value], ['agent', shop, '{"a":[1]}', '12345678901234567890']);
  });

  await t.test('the person approves its call', async () => {
    const pending = await call('buy');
    assert.equal(outcomeOf(pending), 'pending');
    const { id, question } = await last('buy', ({ question }) => question);
    await person.ask('answer', { id, number: question.number, approve: true });
    assert.equal((await person.ended(id)).approvedBy, 'inspector');
    assert.match(textOf(await use('result', { call: pending._meta['toolpage/call'] })), /bought/);
  });

  await t.test('it is still told what the person has seen and done', async () => {
    await person.run('grow');
    await person.until(
      ({ tools }) => tools[shop].checked && tools[shop].tools.some(({ name }) => name === 'grown'),
    );
    assert.match(textOf(await call('digits')), /New or changed:\ngrown/);
    await person.ask('navigate', { page: shop, url: `${site.otherOrigin}/other` });
    await person.until(({ tools }) => tools[shop].checked && tools[shop].tools.length === 1);
    assert.equal((await person.run('other')).value, '2');
    assert.match(textOf(await call('other')), /has moved from.*is now at/s);
  });

  await t.test('pages come and go, and each has its picture', async () => {
    const other = await open(site.url('/other'));
    await person.until(({ pages }) => pages.length === 2);
    for (const page of [shop, other]) assert.equal((await person.send('picture', { page })).status, 200);
    await use('close', { page: shop });
    await person.until(({ pages }) => pages.length === 1 && pages[0].handle === other);
  });

  await t.test('the address is in no message and no log', async () => {
    assert.ok(!JSON.stringify(heard).includes(token));
    const { stdout, stderr } = await me.run('mcp', '--inspect', '--no-browser');
    assert.match(stderr, /run `toolpage inspect` in a terminal/);
    assert.doesNotMatch(stdout + stderr, /http:/);
  });
});

test('a late viewer gets 1,000 tools and the last 10,000 calls', {
  skip: PLATFORM !== 'native',
}, async (t) => {
  const { me, url } = await stage(t, `for (let i = 0; i < 1000; i++) tool('tool_' + i, () => i);`);
  const agent = await me.mcp([url, '--inspect', ...PATIENT]);
  await agent.call('tool_0');
  for (let round = 0; round < 100; round += 1)
    await Promise.all(Array.from({ length: 100 }, (_, index) => agent.call(`tool_${index}`)));
  const { state, until, ask } = await viewer(t, (await runningInspectors(t, me))[0]);
  await until(({ calls }) => calls.size === 10_000);
  assert.equal(state.tools[state.pages[0].handle].tools.length, 1000);
  assert.deepEqual([state.oldest, state.calls.has(1)], [2, false]);
  assert.ok([...state.calls.values()].every(({ tool, value }) => tool === `tool_${value}`));
  assert.match((await ask('call', { id: 1 })).error, /no longer kept/);
});
