import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { eventually, processesOf } from '../../lib/processes.mjs';
import { page, serve } from '../../lib/site.mjs';
import { PATIENT } from '../../lib/stage.mjs';
import { user } from '../../lib/toolpage.mjs';
import { DIST, inDist, MANIFESTS, NPM, VERSION } from '../lib/published.mjs';
import { pythonTool, REPOSITORY, run } from '../lib/shell.mjs';

const entry = JSON.parse(fs.readFileSync(path.join(DIST, 'server.json'), 'utf8'));

test("the MCP registry's entry is filled in, and its packages bear its name", async () => {
  assert.deepEqual(
    [entry.name, entry.version, entry.repository.url],
    ['io.github.Some-Owner/toolpage', VERSION, REPOSITORY],
  );
  assert.ok(entry.description.length <= 100, 'the registry refuses a longer one');
  assert.deepEqual(
    entry.packages.map(({ registryType }) => registryType),
    ['npm', 'pypi'],
  );
  assert.equal(MANIFESTS.get('toolpage').mcpName, entry.name);
  const describe = `import sys, importlib.metadata as m
print(next(iter(m.distributions(path=sys.argv[1:]))).metadata['Description'])`;
  const description = await run([pythonTool('python'), '-c', describe, inDist(/\.whl$/)]);
  assert.ok(description.includes(`mcp-name: ${entry.name} `), description);
});

for (const { runtimeHint, identifier, version, packageArguments } of entry.packages) {
  test(`an MCP client starts the entry with ${runtimeHint}, and calls a page's tool`, async (t) => {
    const site = await serve(t, { '/': page(`tool('double', ({ n }) => 2 * n);`) });
    const me = user(t, {
      ...NPM,
      UV_OFFLINE: '1',
      UV_FIND_LINKS: DIST,
      PATH: `${process.env.PATH}:${pythonTool('')}`,
    });
    const args = [`${identifier}@${version}`, ...packageArguments.map(({ value }) => value), ...PATIENT];
    const client = new Client({ name: 'tests', version: '1' });
    me.cleanups.push(() => client.close());
    const transport = new StdioClientTransport({ command: runtimeHint, args, env: me.env, cwd: me.dir });
    await client.connect(transport, { timeout: 300_000 });
    await client.callTool({ name: 'open', arguments: { url: site.url() } });
    const { content } = await client.callTool({
      name: 'call',
      arguments: { tool: 'double', input: { n: 21 } },
    });
    assert.equal(content[0].text, '42');
    await client.close();
    await eventually(() => processesOf(me).length === 0);
  });
}
