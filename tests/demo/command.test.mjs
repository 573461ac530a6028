// The `demo` command itself: what it serves, to whom, and how it reaches the person's browser.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { serveDemo } from '../lib/demo.mjs';
import { eventually } from '../lib/processes.mjs';
import { request } from '../lib/request.mjs';
import { ROOT, user } from '../lib/toolpage.mjs';

test('it serves its own files from an empty folder, with no browser, to loopback names alone', async (t) => {
  const me = user(t, { TOOLPAGE_BROWSER: 'no-such-browser' });
  const { child, url } = await serveDemo(t, me);
  const { hostname, port } = new URL(url);
  assert.equal(hostname, '127.0.0.1');
  const { body, headers } = await request(port, '/flights/tools.js');
  assert.equal(body, fs.readFileSync(path.join(ROOT, 'examples/flights/tools.js'), 'utf8'));
  assert.match(headers['content-type'], /javascript/);

  const status = async (...args) => (await request(port, ...args)).status;
  assert.equal(await status('/?redesign', { headers: { host: `localhost:${port}` } }), 200);
  assert.equal(await status('/', { headers: { host: `elsewhere.test:${port}` } }), 403);
  assert.equal(await status('/', { method: 'POST' }), 405);
  assert.equal(await status('/missing.js'), 404);

  const taken = await me.json('demo', '--port', port);
  assert.equal(taken.code, 2);
  assert.match(taken.error, new RegExp(`port ${port}.*--port`));

  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'close'), [0, null]);
  assert.equal((await serveDemo(t, me, '--port', port)).url, url);
});

test('it opens the default browser, unless told not to or there is no display', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { dir, env } = user(t);
  const opened = path.join(dir, 'opened');
  fs.writeFileSync(path.join(dir, 'xdg-open'), `#!/bin/sh\necho "$1" >> '${opened}'\n`, { mode: 0o755 });
  const headless = { dir, env: { ...env, PATH: dir } };
  const desktop = { dir, env: { ...headless.env, DISPLAY: 'a display' } };
  await serveDemo(t, headless);
  await serveDemo(t, desktop, '--no-open');
  const { url } = await serveDemo(t, desktop);
  await eventually(() => fs.existsSync(opened) && fs.readFileSync(opened, 'utf8').includes(url));
  assert.equal(fs.readFileSync(opened, 'utf8'), `${url}\n`);
});
