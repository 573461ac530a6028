// What every way of installing has to give. TOOLPAGE_BIN is the installed command.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serveDemo } from '../../lib/demo.mjs';
import { startInspector, viewer } from '../../lib/inspected.mjs';
import { eventually, processesOf } from '../../lib/processes.mjs';
import { page, serve } from '../../lib/site.mjs';
import { PATIENT } from '../../lib/stage.mjs';
import { textOf, user } from '../../lib/toolpage.mjs';
import { write } from '../lib/shell.mjs';

const COUNTER = page(`let total = 0; tool('add', ({ n }) => (total += n));`);

test('an MCP client opens a page and calls its tool', async (t) => {
  const site = await serve(t, { '/': COUNTER });
  const agent = await user(t).mcp(PATIENT);
  assert.match(textOf(await agent.use('open', { url: site.url() })), /add/);
  assert.equal((await agent.call('add', { n: 7 })).content[0].text, '7');
});

test('a page stays open between commands, and nothing outlives it', async (t) => {
  const site = await serve(t, { '/': COUNTER });
  const me = user(t);
  const tab = await me.open(site.url(), ...PATIENT);
  await tab.call('add', 'n:=2');
  assert.deepEqual(await tab.call('add', 'n:=3'), { code: 0, outcome: 'done', value: 5 });
  assert.equal((await me.run('close', tab.page)).code, 0);
  await eventually(() => processesOf(me).length === 0);
});

test('build gives a site a search that stems words in the browser', async (t) => {
  const me = user(t);
  write(me.dir, {
    'site/index.html': '<html lang="en"><title>Tides</title><main>The harbour floods.</main>',
  });
  assert.equal((await me.run('build', 'site')).code, 0);
  const { value } = await me.json('call', 'site', 'search_site', 'query=flooding', ...PATIENT);
  assert.equal(value.items[0].title, 'Tides');
});

test("inspect serves its own page, and a page's tools", async (t) => {
  const site = await serve(t, { '/': COUNTER });
  const { url } = await startInspector(t, user(t), site.url(), '--no-open', ...PATIENT);
  assert.match(await (await fetch(url)).text(), /inspector\.js/);
  const { until, state } = await viewer(t, url);
  await until(() => JSON.stringify(state.tools).includes('"add"'));
});

test('demo serves the flights app', async (t) => {
  const me = user(t);
  const { url } = await serveDemo(t, me, '--no-open');
  const { tools } = await me.json('tools', new URL('flights/index.html', url).href, ...PATIENT);
  assert.ok(tools.some(({ name }) => name === 'search_flights'));
});
