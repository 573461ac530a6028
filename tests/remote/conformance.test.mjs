// The server scenarios of the official MCP conformance suite, against a page that has the tools they call.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import test from 'node:test';
import { httpServer } from '../lib/clients.mjs';
import { page, serve } from '../lib/site.mjs';
import { ROOT, user } from '../lib/toolpage.mjs';

const APPLICABLE = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-simple-text',
  'tools-call-image',
  'tools-call-audio',
  'tools-call-embedded-resource',
  'tools-call-mixed-content',
  'tools-call-error',
  'tools-call-with-progress',
  'server-sse-multiple-streams',
  'server-sse-polling',
  'dns-rebinding-protection',
];

const NOT_APPLICABLE = [
  [/^(resources|prompts|completion)-/, 'Toolpage declares only the tools capability'],
  [/logging/, 'logging is not declared, and is deprecated'],
  [/sampling/, "a page has no way to use the client's model"],
  [/elicitation/, "they want a tool's own form, and a page can only cause Toolpage's approval question"],
  [
    /^json-schema-2020-12$/,
    'mirrored schemas have $defs inlined, because some clients drop a list that has them',
  ],
];

const PAGE = page(`
  const text = { type: 'text', text: 'Words.' };
  const image = { type: 'image', mimeType: 'image/png', data: document.createElement('canvas').toDataURL().split(',')[1] };
  const resource = { type: 'resource', resource: { uri: 'test://resource', mimeType: 'text/plain', text: 'Words.' } };
  const giving = (name, ...content) => tool(name, () => ({ content }));
  tool('test_simple_text', () => 'Words.');
  tool('test_reconnection', () => 'Words.');
  giving('test_image_content', image);
  giving('test_audio_content', { type: 'audio', mimeType: 'audio/wav', data: btoa('RIFF') });
  giving('test_embedded_resource', resource);
  giving('test_multiple_content_types', text, image, resource);
  tool('test_error_handling', () => { throw new Error('It failed.'); });
  tool('test_tool_with_progress', async () => (await fetch('/hold/progress')).text());`);

const SUITE = 'node_modules/@modelcontextprotocol/conformance/dist/index.js';
const suite = (...args) =>
  new Promise((resolve) => {
    execFile(process.execPath, [SUITE, ...args], { cwd: ROOT }, (error, stdout, stderr) =>
      resolve({ error, output: stdout + stderr }),
    );
  });

/** Adds the token, which the suite cannot send. Host and Origin change only where they name the proxy. */
async function proxyTo(t, { url, token }, onData) {
  const proxy = http.createServer((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    for (const name of ['host', 'origin']) headers[name] &&= headers[name].replace(own, url.host);
    const onward = http.request(url, { method: request.method, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer
        .on('data', onData)
        .on('error', () => response.destroy())
        .pipe(response);
    });
    request.pipe(onward.on('error', () => response.destroy()));
    response.on('close', () => onward.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close().closeAllConnections());
  const own = `127.0.0.1:${proxy.address().port}`;
  return `http://${own}/mcp`;
}

test('every server scenario is run, or has a reason not to be', async () => {
  const names = [...(await suite('list', '--server')).output.matchAll(/^ {2}- (\S+)/gm)].map(
    ([, name]) => name,
  );
  const unexcused = names.filter((name) => !NOT_APPLICABLE.some(([pattern]) => pattern.test(name)));
  assert.deepEqual(unexcused.sort(), APPLICABLE.toSorted());
});

test('the applicable scenarios pass', async (t) => {
  const site = await serve(t, { '/': PAGE });
  const server = await httpServer(t, user(t), site.url());
  // The scenario wants three notifications, so its tool ends after the third.
  let notifications = 0;
  const url = await proxyTo(t, server, (data) => {
    if (data.includes('notifications/progress') && ++notifications >= 3)
      site.release('/hold/progress', 'Done.');
  });
  for (const scenario of APPLICABLE) {
    await t.test(scenario, async () => {
      const { error, output } = await suite('server', '--url', url, '--scenario', scenario);
      assert.equal(error, null, output);
      assert.match(output, /Passed: (\d+)\/\1, 0 failed/);
    });
  }
});
