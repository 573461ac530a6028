// A built site's data tools, from the shell and over MCP, on a machine that has no browser.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { host, published, save, userWithNoBrowser } from '../lib/published.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const INFO = { code: 0, outcome: 'done', value: { venue: 'Harbour' } };

test('a manifest lists its data tools, and names those that need a browser', async (t) => {
  const [me, site] = [userWithNoBrowser(t), await host(t, published())];
  const listing = await me.json('tools', site.manifest);
  assert.deepEqual([listing.code, listing.runtime, listing.url], [0, 'static', site.manifest]);
  assert.deepEqual(
    listing.tools.map(({ name, kind, origin }) => [name, kind, origin]),
    [
      ['get_info', 'data', site.origin],
      ['get_talks', 'data', site.origin],
    ],
  );
  assert.match(listing.notes[0], /need a browser: save_talk, contact/);
  assert.match((await me.run('tools', site.manifest)).stdout, /2 tools, with no browser/);
  assert.ok(site.requests.every(({ path }) => path.endsWith('.json')));
});

test('a call has the outcomes that it would have in a page', async (t) => {
  const [me, site] = [userWithNoBrowser(t), await host(t, published())];
  const call = (...args) => me.json('call', site.manifest, ...args);
  assert.deepEqual(await call('get_info'), INFO);
  assert.equal((await call('get_talks', 'locale=es', 'limit=1')).value.items[0].title, 'Mareas');
  const misfit = await call('get_talks', 'after=soon');
  assert.deepEqual([misfit.code, misfit.outcome], [1, 'failed']);
  assert.deepEqual(misfit.value, { isError: true, content: [{ type: 'text', text: misfit.error }] });
  assert.match(misfit.error, /written like "09:00"/);
  for (const [args, why] of [
    [['get_talks', 'locale=fr'], /locale/],
    [['get_talk'], /Did you mean get_talks/],
    [['save_talk'], /needs a browser.*without --no-browser/],
    [['contact'], /needs a browser/],
  ]) {
    const reply = await call(...args);
    assert.equal(reply.outcome, 'invalid');
    assert.match(reply.error, why);
  }
});

test('a handle keeps the page, and fetches each file once however many calls need it', async (t) => {
  const [me, site] = [userWithNoBrowser(t), await host(t, published())];
  const page = await me.open(site.manifest);
  const replies = await Promise.all(Array.from({ length: 6 }, () => page.call('get_info', '--no-browser')));
  for (const reply of replies) assert.deepEqual(reply, INFO);
  assert.equal(site.requests.filter(({ path }) => path.endsWith('info.bin')).length, 1);
  assert.deepEqual((await me.json('close', page.page)).closed, [page.page]);
  assert.equal((await page.call('get_info')).outcome, 'invalid');
});

test('policy, approval and the log apply', async (t) => {
  const edit = (manifest) => Object.assign(manifest.tools[1], { annotations: { consequentialHint: true } });
  const [me, site] = [userWithNoBrowser(t), await host(t, published({ edit }))];
  const call = (...flags) => me.json('call', site.manifest, 'get_info', ...flags);
  assert.equal((await call()).outcome, 'denied');
  assert.equal((await call('--read-only', '--yes')).outcome, 'denied');
  assert.ok(!site.requests.some(({ path }) => path.endsWith('.bin')));
  assert.deepEqual(await call('--yes', '--log', 'calls.log'), INFO);
  const { origin, tool, approvedBy, outcome } = JSON.parse(fs.readFileSync(path.join(me.dir, 'calls.log')));
  assert.deepEqual([origin, tool, approvedBy, outcome], [site.origin, 'get_info', '--yes', 'done']);
  const asked = site.requests.length;
  assert.match((await call('--allow-origin', site.otherOrigin)).error, /not an allowed origin/);
  assert.equal(site.requests.length, asked);
});

test('MCP mirrors a named manifest, opens another, and starts no browser', async (t) => {
  const me = user(t);
  const [browser, started] = ['browser', 'started'].map((name) => path.join(me.dir, name));
  fs.writeFileSync(browser, `#!/bin/sh\n: > ${started}\n`, { mode: 0o755 });
  const [site, other] = [await host(t, published()), await host(t, published({ info: 'x'.repeat(300) }))];
  const { client, use } = await me.mcp([site.manifest, '--browser', browser, '--max-result', '200']);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  assert.deepEqual(names.slice(-2), ['get_info', 'get_talks']);
  assert.equal(textOf(await use('get_info')), '{"venue":"Harbour"}');
  assert.match(textOf(await use('open', { url: other.manifest })), /@2 .* has 2 tools/);
  const cut = await use('call', { page: '@2', tool: 'get_info' });
  assert.equal(outcomeOf(cut), 'done');
  const rest = await use('result', { call: cut._meta['toolpage/call'], offset: 200 });
  assert.equal(rest.content[0].text, 'x'.repeat(100));
  assert.ok(!fs.existsSync(started));
});

test('an agent cannot open a local manifest', async (t) => {
  const me = userWithNoBrowser(t);
  const manifest = path.join(save(path.join(me.dir, 'dist'), published()), 'toolpage/manifest.json');
  const { use } = await me.mcp(['--no-browser']);
  for (const url of [manifest, `file://${manifest}`])
    assert.match(textOf(await use('open', { url })), /not a web address/);
});
