import assert from 'node:assert/strict';
import test from 'node:test';
import { Client as ModernClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { namesOf, PATIENT, stage } from '../lib/stage.mjs';
import { BINARY, outcomeOf, textOf } from '../lib/toolpage.mjs';

const SCRIPT = `tool('echo', ({ text }) => text); tool('grow', () => tool('grown', () => 'new'));`;
const INFO = { name: 'tests', version: '1' };

const server = ({ me, url }) => ({
  command: BINARY,
  args: ['mcp', url, ...PATIENT],
  env: me.env,
  cwd: me.dir,
});

async function doTheJob(client) {
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const use = (name, input = {}) => client.callTool({ name, arguments: input });
  assert.equal(client.getServerVersion().name, 'toolpage');
  assert.equal(client.getServerCapabilities().tools.listChanged, true);
  assert.ok(namesOf(await client.listTools()).includes('echo'));
  for (const result of [
    await use('echo', { text: '1.10' }),
    await use('call', { tool: 'echo', input: { text: '1.10' } }),
  ])
    assert.deepEqual([outcomeOf(result), textOf(result)], ['done', '1.10']);

  const changed = new Promise((resolve) => {
    client.fallbackNotificationHandler = async (notification) => resolve(notification);
  });
  await use('grow');
  assert.equal((await changed).method, 'notifications/tools/list_changed');
  assert.ok(namesOf(await client.listTools()).includes('grown'));
  assert.equal(textOf(await use('grown')), 'new');
  assert.deepEqual(errors, [], 'standard output carries only well-formed messages');
}

for (const revision of ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25']) {
  test(`a client that initializes with ${revision} is served in it`, async (t) => {
    const client = new Client(INFO);
    t.after(() => client.close());
    const transport = new StdioClientTransport(server(await stage(t, SCRIPT)));
    // The client has no option for this: it always asks for its latest revision.
    const send = transport.send.bind(transport);
    transport.send = (message) => {
      if (message.method === 'initialize') message.params.protocolVersion = revision;
      return send(message);
    };
    let agreed;
    transport.setProtocolVersion = (version) => {
      agreed = version;
    };
    await client.connect(transport);
    assert.equal(agreed, revision);
    await doTheJob(client);
  });
}

for (const mode of [{ pin: '2026-07-28' }, 'auto']) {
  test(`a client that negotiates by ${JSON.stringify(mode)} gets 2026-07-28, and can listen`, async (t) => {
    const client = new ModernClient(INFO, { versionNegotiation: { mode } });
    t.after(() => client.close());
    await client.connect(new ModernTransport(server(await stage(t, SCRIPT))));
    assert.equal(client.getNegotiatedProtocolVersion(), '2026-07-28');
    const subscription = await client.listen({ toolsListChanged: true });
    assert.deepEqual(subscription.honoredFilter, { toolsListChanged: true });
    await doTheJob(client);
    await subscription.close();
    assert.ok(namesOf(await client.listTools()).includes('grown'));
  });
}
