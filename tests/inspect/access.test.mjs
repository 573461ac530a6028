import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { client, runningInspectors, startInspector } from '../lib/inspected.mjs';
import { browsersOf, eventually } from '../lib/processes.mjs';
import { request } from '../lib/request.mjs';
import { PATIENT, stage } from '../lib/stage.mjs';

const ROUTES = `events picture validate run cancel call answer navigate reopen export chat/send chat/stop chat/clear`;

test('the server answers its own page alone, and leaves nothing behind', async (t) => {
  const { me, url: page } = await stage(t, `tool('one', () => 1);`);
  // The person's default browser, which notes what it is given.
  const launcher = '#!/bin/sh\necho "$@" > "$HOME/part" && mv "$HOME/part" "$HOME/opened"\n';
  fs.writeFileSync(path.join(me.dir, 'xdg-open'), launcher, { mode: 0o755 });
  Object.assign(me.env, { DISPLAY: 'none', PATH: `${me.dir}:${me.env.PATH}` });
  const { url, child, ended } = await startInspector(t, me, page, ...PATIENT);
  const { port, token, origin } = client(url);
  const authorization = `Bearer ${token}`;
  const post = (route, headers, body = '{}') =>
    request(port, `/api/${route}`, { method: 'POST', headers, body });
  const status = async (...asked) => (await post(...asked)).status;
  let wayIn;

  await t.test('the default browser is led there by a private file', async () => {
    assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/#\w{40}$/);
    await eventually(() => fs.existsSync(path.join(me.dir, 'opened')));
    const given = fs.readFileSync(path.join(me.dir, 'opened'), 'utf8').trim();
    assert.ok(!given.includes(token));
    wayIn = fileURLToPath(given);
    assert.equal(fs.statSync(wayIn).mode & 0o777, 0o600);
    assert.ok(fs.readFileSync(wayIn, 'utf8').includes(url));
  });

  await t.test('every route needs the token', async () => {
    for (const route of ROUTES.split(' ')) {
      assert.equal(await status(route, {}), 401, route);
      assert.equal(await status(route, { authorization: authorization.slice(0, -1) }), 401, route);
    }
  });

  await t.test('another Host or Origin is refused, token or not', async () => {
    assert.equal(await status('cancel', { authorization, origin }), 200);
    for (const other of [
      { host: `site.test:${port}` },
      { origin: new URL(page).origin },
      { origin: 'null' },
    ]) {
      assert.equal(await status('cancel', { authorization, ...other }), 403);
      assert.equal((await request(port, '/', { headers: other })).status, 403);
    }
  });

  await t.test('a body is bounded, and has to be readable', async () => {
    assert.equal(await status('run', { authorization }, '{'), 400);
    assert.equal(await status('run', { authorization }, ' '.repeat(32 * 2 ** 20 + 1)), 413);
    assert.equal(await status('run', { authorization }, '{"page":"@9","input":"{}"}'), 404);
    const long = JSON.stringify({ page: '@1', input: '{"n":1000000000000000000000001}' });
    assert.equal(await status('run', { authorization }, long), 400);
  });

  await t.test('what it serves has a strict policy, and no secret', async () => {
    for (const file of ['/', '/inspector.js', '/inspector.css']) {
      const { status, headers, body } = await request(port, file);
      assert.equal(status, 200);
      assert.match(headers['content-security-policy'], /^default-src 'none';.*frame-ancestors 'none'$/);
      assert.deepEqual(
        [headers['x-content-type-options'], headers['cache-control']],
        ['nosniff', 'no-store'],
      );
      assert.ok(!body.includes(token));
    }
  });

  await t.test('only a terminal is told of running inspectors', async () => {
    assert.deepEqual(await runningInspectors(t, me), [url]);
    const { code, error } = await me.json('inspect');
    assert.equal(code, 2);
    assert.match(error, /needs a terminal/);
  });

  await t.test('Ctrl-C ends it', async () => {
    assert.ok(browsersOf(me).length > 0);
    child.kill('SIGINT');
    assert.equal((await ended)[0], 0);
    assert.deepEqual([browsersOf(me), fs.existsSync(wayIn)], [[], false]);
  });
});

test('wrong usage and a missing page are told, with no address', async (t) => {
  const { me, site } = await stage(t);
  for (const [code, words, ...args] of [
    [2, /no handle/, '@1'],
    [2, /OPENAI_API_KEY/, site.url(), '--model', 'openai:any'],
    [4, /404/, site.url('/missing'), '--wait', '0'],
  ]) {
    const failure = await me.json('inspect', ...args);
    assert.deepEqual([failure.code, failure.url], [code, undefined]);
    assert.match(failure.error, words);
  }
  assert.match((await me.run('mcp', '--model', 'ollama:any')).stderr, /Add --inspect/);
});
