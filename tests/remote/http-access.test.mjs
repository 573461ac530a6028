// Who may talk to `mcp --http`.
import assert from 'node:assert/strict';
import test from 'node:test';
import { httpServer } from '../lib/clients.mjs';
import { request } from '../lib/request.mjs';
import { user } from '../lib/toolpage.mjs';

const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'tests', version: '1' } },
});
const JSON_RPC = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

const post = ({ url }, headers, { path = '/mcp', ...options } = {}) =>
  request(url.port, path, {
    method: 'POST',
    body: INITIALIZE,
    headers: { ...JSON_RPC, ...headers },
    ...options,
  });

test('a server with a token of its own making', async (t) => {
  const me = user(t);
  const server = await httpServer(t, me, '--http-host', 'tools.test');
  const { token, url } = server;
  const authorization = `Bearer ${token}`;
  const status = async (headers, options) =>
    (await post(server, { authorization, ...headers }, options)).status;

  await t.test('listens on loopback, and wants the token with every request', async () => {
    assert.equal(url.hostname, '127.0.0.1');
    assert.ok(token.length >= 26);
    const { headers } = await post(server, { authorization });
    const session = { 'mcp-session-id': headers['mcp-session-id'] };
    for (const wrong of [
      '',
      'Bearer',
      'Bearer ',
      token,
      `Basic ${token}`,
      `${authorization}x`,
      authorization.slice(0, -1),
    ])
      assert.equal(await status({ authorization: wrong }), 401, wrong);
    for (const method of ['POST', 'GET', 'DELETE', 'OPTIONS']) {
      const refusal = await post(server, session, {
        method,
        body: undefined,
        path: `/mcp?access_token=${token}`,
      });
      assert.equal(refusal.status, 401, method);
      assert.match(refusal.headers['www-authenticate'], /^Bearer/);
      assert.equal(refusal.headers['access-control-allow-origin'], undefined);
    }
  });

  await t.test('checks Host', async () => {
    for (const host of [`localhost:${url.port}`, `tools.test:${url.port}`, 'tools.test'])
      assert.equal(await status({ host }), 200, host);
    for (const name of ['rebound.test', 'localhost.rebound.test', 'sub.tools.test'])
      assert.equal(await status({ host: `${name}:${url.port}` }), 403, name);
  });

  await t.test('checks Origin', async () => {
    assert.equal(await status({ origin: url.origin }), 200);
    for (const origin of [
      'http://other.test',
      'null',
      'http://localhost:1',
      'http://localhost',
      `https://${url.host}`,
    ])
      assert.equal(await status({ origin }), 403, origin);
    assert.equal(await status({ origin: 'http://other.test', authorization: '' }), 403);
  });

  await t.test('goes on after requests that make no sense', async () => {
    for (const body of ['', '{', '[]', 'null']) assert.match(`${await status({}, { body })}`, /^4/, body);
    const ping = JSON.stringify({ jsonrpc: '2.0', id: 2, method: 'ping' });
    assert.equal(await status({ 'mcp-session-id': 'made-up' }, { body: ping }), 404);
    assert.equal(await status({}, { path: '/' }), 404);
    assert.equal(await status({}), 200);
  });

  await t.test("refuses a port that is taken, and a profile's logins for all without --shared", async () => {
    const taken = await me.run('mcp', '--http', url.port);
    assert.ok(taken.code === 2 && taken.stderr.includes(url.port), taken.stderr);
    const profile = await me.run('mcp', '--http', '0', '--profile', 'p');
    assert.ok(profile.code === 2 && profile.stderr.includes('--shared'), profile.stderr);
  });
});

test('TOOLPAGE_TOKEN is used and never printed', async (t) => {
  const server = await httpServer(t, user(t, { TOOLPAGE_TOKEN: 'correct-horse-battery-staple' }));
  assert.doesNotMatch(server.banner, /horse/);
  assert.equal((await post(server, { authorization: `Bearer ${server.token}` })).status, 200);
  assert.equal((await post(server, { authorization: 'Bearer $TOOLPAGE_TOKEN' })).status, 401);
});
