// What the protocol asks of a server, in messages that the official clients never send or never show.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { createInterface } from 'node:readline';
import test from 'node:test';
import { ACCEPT, httpServer } from '../lib/clients.mjs';
import { request as httpRequest } from '../lib/request.mjs';
import { PATIENT, stage } from '../lib/stage.mjs';
import { BINARY, outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const SCRIPT = `
  tool('echo', ({ value }) => value);
  tool('hang', () => new Promise(() => {}));
  tool('pay', () => 'paid', { annotations: { consequentialHint: true } });
  tool('total', () => ({ sure: confirm('Sure?'), filler: 'x'.repeat(30000) }), { outputSchema: { type: 'object' } });`;

const request = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
const notification = (method, params) => ({ jsonrpc: '2.0', method: `notifications/${method}`, params });
const call = (id, name, input = {}, more = {}) =>
  request(id, 'tools/call', { name, arguments: input, ...more });
const initialize = (protocolVersion, capabilities = {}) =>
  request(0, 'initialize', { protocolVersion, capabilities, clientInfo: { name: 'tests', version: '1' } });
const verdicts = (responses) => responses.map(({ id, error }) => [id ?? null, error?.code ?? 'ok']).sort();

function start(t, me, ...args) {
  const child = spawn(BINARY, ['mcp', ...args, ...PATIENT], { env: me.env, cwd: me.dir });
  const ended = once(child, 'close');
  const stop = () => child.stdin.end() && ended;
  t.after(stop);
  me.cleanups.push(stop);
  const lines = on(createInterface(child.stdout), 'line');
  const next = async () => JSON.parse((await lines.next()).value[0]);
  function send(message) {
    child.stdin.write(
      typeof message === 'string' || Buffer.isBuffer(message) ? message : JSON.stringify(message),
    );
    child.stdin.write('\r\n');
  }
  function ask(message) {
    send(message);
    return next();
  }
  return { send, next, ask };
}

async function session(t, { me, url }, revision, capabilities) {
  const server = start(t, me, ...(url ? [url] : []));
  await server.ask(initialize(revision, capabilities));
  server.send(notification('initialized'));
  return server;
}

test('a bad message gets the error of its kind, under its own id', async (t) => {
  const { send, ask } = await session(t, { me: user(t) }, '2025-11-25');
  const long = call(undefined, 'call', { text: 'x'.repeat(33 << 20), id: 1 });
  for (const [message, id, code] of [
    ['{', null, -32700],
    [Buffer.from(JSON.stringify(call(7, 'año')), 'latin1'), 7, -32700],
    ['null', null, -32600],
    ['{}', null, -32600],
    ['[]', null, -32600],
    [request(null, 'ping'), null, -32600],
    [request(1.5, 'ping'), null, -32600],
    [request('a', 5), 'a', -32600],
    [{ ...call(2, 'tools'), jsonrpc: '1.0' }, 2, -32600],
    [request(3, 'absent'), 3, -32601],
    [request(4, 'tools/call'), 4, -32602],
    [request(5, 'tools/list', { cursor: 'made-up' }), 5, -32602],
    [`${JSON.stringify(long).slice(0, -1)}, "id" : 6}`, 6, -32600],
    [long, null, -32600],
    [`\ufeff${JSON.stringify(request(8, 'ping'))}`, 8, 'ok'],
  ])
    assert.deepEqual(verdicts([await ask(message)]), [[id, code]]);

  for (const unanswered of ['', notification('absent'), notification('cancelled', 5), { id: 9, result: 1 }])
    send(unanswered);
  assert.equal((await ask(request(10, 'ping'))).id, 10);
});

test('a refusal is written even if the input ends at once', async (t) => {
  const { stdout } = await user(t).start(['mcp'], { stdin: '{\nnull' }).ended;
  assert.deepEqual(verdicts(stdout.trim().split('\n').map(JSON.parse)), [
    [null, -32600],
    [null, -32700],
  ]);
});

test('a client of 2025-03-26', async (t) => {
  const { send, next, ask } = await session(t, await stage(t, SCRIPT), '2025-03-26');

  await t.test('has a batch answered in one array', async () => {
    const responses = await ask([
      call(1, 'echo', { value: 'a' }),
      notification('absent'),
      request(2, 'ping'),
      5,
    ]);
    assert.deepEqual(verdicts(responses), [
      [null, -32600],
      [1, 'ok'],
      [2, 'ok'],
    ]);
    assert.equal(textOf(responses.find(({ id }) => id === 1).result), 'a');
  });

  await t.test('gets the rest of a batch once it cancels a part', async () => {
    send([call(3, 'hang'), request(4, 'ping')]);
    send([notification('cancelled', { requestId: 3 })]);
    assert.deepEqual(verdicts(await next()), [[4, 'ok']]);
  });

  await t.test('gets a link, which came later, as text', async () => {
    const link = { type: 'resource_link', uri: 'test://a', name: 'a' };
    const sound = { type: 'audio', mimeType: 'audio/wav', data: 'UklGRg==' };
    const { content } = (await ask(call(5, 'echo', { value: { content: [link, sound] } }))).result;
    assert.deepEqual([JSON.parse(content[0].text), content[1]], [link, sound]);
  });
});

test('a batch over HTTP is answered in 2025-03-26, and refused later', async (t) => {
  const { url, token } = await httpServer(t, user(t));
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const post = (message, more) =>
    httpRequest(url.port, '/mcp', {
      method: 'POST',
      headers: { ...headers, ...more },
      body: JSON.stringify(message),
    });
  headers['mcp-session-id'] = (await post(initialize('2025-03-26'))).headers['mcp-session-id'];
  assert.equal((await post([notification('initialized')])).status, 202);
  const batch = [request(1, 'ping'), notification('absent'), request(2, 'tools/list'), request(3, 'absent')];
  const events = [...(await post(batch)).body.matchAll(/^data: ?(\{.*)/gm)];
  assert.deepEqual(verdicts(events.map(([, json]) => JSON.parse(json))), [
    [1, 'ok'],
    [2, 'ok'],
    [3, -32601],
  ]);
  assert.match((await post(request(4, 'ping'))).body, /"id":4,"result"/);
  assert.equal((await post([request(5, 'ping'), 5])).status, 400);
  assert.equal((await post(batch, { 'mcp-protocol-version': '2025-06-18' })).status, 400);
});

test('an integer is never rounded on its way to a page, on stdio or over HTTP', async (t) => {
  const scene = await stage(t, SCRIPT);
  const { url, token } = await httpServer(t, scene.me, scene.url);
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const post = (body) => httpRequest(url.port, '/mcp', { method: 'POST', headers, body });
  headers['mcp-session-id'] = (await post(JSON.stringify(initialize('2025-11-25')))).headers[
    'mcp-session-id'
  ];
  await post(JSON.stringify(notification('initialized')));
  const overHttp = async (message) =>
    JSON.parse(/^data: ?(\{.*"result".*)/m.exec((await post(message)).body)[1]);

  for (const ask of [(await session(t, scene, '2025-11-25')).ask, overHttp]) {
    for (const [number, outcome, text] of [
      ['1000000000000000000000001', 'invalid', /cannot hold 1000000000000000000000001 exactly/],
      ['9007199254740993', 'invalid', /cannot hold 9007199254740993 exactly/],
      ['5.972168494074286e24', 'done', /^5\.972168494074286e\+24$/m],
    ]) {
      const params = `{"name":"echo","arguments":{"value":${number}},"_meta":{"trace":9007199254740993}}`;
      const { result } = await ask(
        `{"jsonrpc":"2.0","id":"${number}","method":"tools/call","params":${params}}`,
      );
      assert.equal(outcomeOf(result), outcome);
      assert.match(textOf(result), text);
    }
    const asText = await ask(
      JSON.stringify(call('text', 'call', { tool: 'echo', input: '{"value":123456789012345678901234}' })),
    );
    assert.match(textOf(asText.result), /invalid: a page's numbers cannot hold/);
  }
});

test('a question is taken back when its request is cancelled', async (t) => {
  const { ask } = await session(t, await stage(t, SCRIPT), '2025-11-25', { elicitation: {} });
  const question = await ask(call('mine', 'pay'));
  assert.equal(question.method, 'elicitation/create');
  const { method, params } = await ask(notification('cancelled', { requestId: 'mine' }));
  assert.deepEqual([method, params.requestId], ['notifications/cancelled', question.id]);
});

test('a client of 2026-07-28', async (t) => {
  const { me, url } = await stage(t, SCRIPT);
  const { ask } = start(t, me, url);
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
  };
  const use = async (name, more) => (await ask(call(1, name, {}, { _meta, ...more }))).result;
  const accept = (name, { requestState }) =>
    use(name, { requestState, inputResponses: { approval: ACCEPT } });

  await t.test('is told in every result who answers', async () => {
    const { result: list } = await ask(request(1, 'tools/list', { _meta }));
    for (const result of [list, await use('tools'), await use('echo'), await use('pay')])
      assert.equal(result._meta['io.modelcontextprotocol/serverInfo'].name, 'toolpage');
  });

  await t.test('is asked again if it comes back without the answer', async () => {
    const again = await use('pay', { requestState: (await use('pay')).requestState });
    assert.equal(again.resultType, 'input_required');
    assert.equal(textOf(await accept('pay', again)), 'paid');
  });

  await t.test('gets what an outputSchema promised after a question too', async () => {
    const result = await accept('total', await use('total'));
    assert.deepEqual([outcomeOf(result), result.structuredContent?.sure], ['done', true]);
  });
});
