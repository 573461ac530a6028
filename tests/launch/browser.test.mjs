import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { eventually, processesOf } from '../lib/processes.mjs';
import { PATIENT, stage } from '../lib/stage.mjs';
import { textOf, user } from '../lib/toolpage.mjs';

/** A browser that says `words` and ends. */
function fakeBrowser(me, name, words = `I am ${name}.`) {
  const file = path.join(me.dir, 'bin', name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\necho '${words}' >&2\nexit 1\n`, { mode: 0o755 });
  return file;
}

async function everyRouteSays({ me, url }, reason) {
  for (const command of [['tools', url], ['call', url, 'any'], ['open', url], ['doctor']]) {
    const { code, stdout, stderr } = await me.run(...command);
    assert.equal(code, 4, command[0]);
    assert.match(stdout + stderr, reason);
  }
  assert.match((await me.json('tools', url)).error, reason);
  const { client, use } = await me.mcp();
  const result = await use('open', { url });
  assert.equal(result.isError, true);
  assert.match(textOf(result), reason);
  await client.close();
  await eventually(() => processesOf(me).length === 0);
}

test('a missing browser gets a message with its fix', async (t) => {
  const staged = await stage(t);
  staged.me.env.TOOLPAGE_BROWSER = path.join(staged.me.dir, 'absent-browser');
  await everyRouteSays(staged, /absent-browser.*--browser.*TOOLPAGE_BROWSER/);
});

test('a sandbox that cannot start gets a message with its fix', async (t) => {
  const staged = await stage(t);
  for (const words of [
    '[1:1:FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox! If you are running on Ubuntu 23.10+',
    'Failed to move to new namespace: PID namespaces supported, but failed: errno = Operation not permitted',
  ]) {
    staged.me.env.TOOLPAGE_BROWSER = fakeBrowser(staged.me, 'chrome', words);
    await everyRouteSays(staged, /sandbox cannot start.*chromium-sandbox.*Ubuntu.*container/);
  }
});

test('the browser is found by speed, unless one is named', async (t) => {
  const { me, url } = await stage(t);
  // A browser that does not start is quoted, which shows the one that was chosen.
  const chosen = async (...flags) => (await me.json('tools', url, ...flags)).error.match(/I am (.*)\./)?.[1];
  Object.assign(me.env, { PATH: path.join(me.dir, 'bin'), TOOLPAGE_BROWSER: '' });

  for (const name of [
    'brave-browser',
    'microsoft-edge',
    'chromium',
    'google-chrome',
    'chrome-headless-shell',
  ]) {
    fakeBrowser(me, name);
    assert.equal(await chosen(), name);
  }
  assert.equal(await chosen('--headed'), 'google-chrome');
  assert.equal(await chosen('--profile', 'work'), 'google-chrome');
  const refused = await me.json('tools', url, '--headed', '--browser', 'chrome-headless-shell');
  assert.match(refused.error, /headless shell cannot show a window/);

  me.env.TOOLPAGE_BROWSER = 'microsoft-edge';
  assert.equal(await chosen(), 'microsoft-edge');
  assert.equal(await chosen('--browser', 'bin/brave-browser'), 'brave-browser');
});

test('the default browser calls a tool', async (t) => {
  const { me, url } = await stage(t, `tool('ping', () => 'pong');`);
  me.env.TOOLPAGE_BROWSER = process.env.TOOLPAGE_BROWSER ?? '';
  assert.equal((await me.json('call', url, 'ping', ...PATIENT)).value, 'pong');
});

test('doctor says what it found', async (t) => {
  const me = user(t);
  const brave = fakeBrowser(me, 'brave');
  me.env.PATH += `:${path.dirname(brave)}`;
  const { code, ok, checks } = await me.json('doctor');
  assert.deepEqual([code, ok], [0, true], JSON.stringify(checks));
  const found = Object.fromEntries(checks.map(({ name, detail }) => [name, detail]));
  assert.ok(found.installed.includes(brave));
  assert.match(found.browser, /\d+\.\d+.* at \//);
  assert.match(found.sandbox, process.getuid() === 0 ? /^off.*root/ : /^on$/);
  assert.equal(found.home, me.env.TOOLPAGE_HOME);
  assert.match(found.webmcp, /answered/);

  const broken = await me.run('doctor', '--browser', brave);
  assert.equal(broken.code, 4);
  assert.match(broken.stdout, /^FAIL +browser .*I am brave/m);
});
