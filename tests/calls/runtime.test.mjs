// Which modelContext a page gets, and the polyfill that the binary prints.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertDone, assertEnded, notesOf, patient } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { PLATFORM, RESOLVER, ROOT, RUNTIME, user } from '../lib/toolpage.mjs';

/** The bridge leaves this getter alone, so its source tells whose API the page has. */
const PROBE = page(`tool('runtime', () => {
  const { get } = Object.getOwnPropertyDescriptor(ModelContext.prototype, 'ontoolchange');
  return String(get).includes('[native code]') ? 'native' : 'polyfill';
});`);

/** Firefox never has the API, and Chromium has it unless told otherwise. */
const chromium = (...args) => ({
  TOOLPAGE_BROWSER: process.env.TOOLPAGE_BROWSER ?? 'chromium',
  TOOLPAGE_BROWSER_ARGS: [RESOLVER, ...args].join('\n'),
});
const WITH_API = chromium();
const WITHOUT_API = PLATFORM === 'firefox' ? {} : chromium('--disable-features=WebMCP');

for (const [browser, env, choice, expected] of [
  ['with', WITH_API, 'auto', 'native'],
  ['with', WITH_API, 'native', 'native'],
  ['with', WITH_API, 'polyfill', 'polyfill'],
  ['without', WITHOUT_API, 'auto', 'polyfill'],
  ['without', WITHOUT_API, 'polyfill', 'polyfill'],
]) {
  test(`--runtime ${choice} in a browser ${browser} the API is ${expected}`, async (t) => {
    const site = await serve(t, { '/': PROBE });
    const tab = await user(t, env).open(site.url(), ...patient('--runtime', choice));
    assert.equal(tab.runtime, expected);
    assertDone(await tab.call('runtime'), expected);
  });
}

test('--runtime native in a browser without the API lists nothing, and says why', async (t) => {
  const site = await serve(t, { '/': PROBE });
  const listing = await user(t, WITHOUT_API).json('tools', site.url(), '--runtime', 'native');
  assert.equal(listing.runtime, 'native');
  assert.deepEqual(listing.tools, []);
  assert.match(notesOf(listing), /no WebMCP of its own.*--runtime/);
});

test('a handle keeps the runtime that it was opened with', async (t) => {
  const me = user(t);
  const site = await serve(t, { '/': PROBE });
  const tab = await me.open(site.url(), ...patient());
  assert.equal(tab.runtime, RUNTIME);
  const other = RUNTIME === 'native' ? 'polyfill' : 'native';
  assertEnded(await tab.call('runtime', '--runtime', other), 'invalid', /--runtime/);
  assertDone(await tab.call('runtime', '--runtime', 'auto'), RUNTIME);
});

for (const [file, ...flags] of [
  ['polyfill.js'],
  ['polyfill.mjs', '--module'],
  ['polyfill-core.js', '--core'],
  ['polyfill-core.mjs', '--module', '--core'],
]) {
  test(`${['toolpage polyfill', ...flags].join(' ')} prints ${file}`, async (t) => {
    const stdout = fs.readFileSync(path.join(ROOT, 'crates/toolpage-host/assets', file), 'utf8');
    assert.deepEqual(await user(t).run('polyfill', ...flags), { code: 0, stdout, stderr: '' });
  });
}
