// Runs the real binary in a home of its own, from a shell or from the official MCP client.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const BINARY = path.resolve(ROOT, process.env.TOOLPAGE_BIN ?? 'target/debug/toolpage');

/** Names under .test reach loopback as insecure origins, and nothing else resolves. */
export const RESOLVER =
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1';

/** Where the tests of behaviour run: `native` or `polyfill` in Chromium, or `firefox`. */
export const PLATFORM = process.env.TEST_PLATFORM ?? 'native';
export const RUNTIME = PLATFORM === 'native' ? 'native' : 'polyfill';

const DEAD_PROXY = 'http://127.0.0.1:9';
const chromium = process.env.TOOLPAGE_BROWSER ?? 'chromium';
const BROWSER_ENV = {
  native: { TOOLPAGE_BROWSER: chromium, TOOLPAGE_BROWSER_ARGS: RESOLVER },
  polyfill: { TOOLPAGE_BROWSER: chromium, TOOLPAGE_BROWSER_ARGS: `${RESOLVER}\n--disable-features=WebMCP` },
  firefox: { TOOLPAGE_BROWSER: 'firefox-esr', http_proxy: DEAD_PROXY, https_proxy: DEAD_PROXY },
}[PLATFORM];

export const textOf = (result) => result.content.map((block) => block.text ?? '').join('\n');
export const outcomeOf = (result) => result._meta['toolpage/outcome'];

/** Starts a command. `ended` resolves to `{code, stdout, stderr}`. */
function startAs({ dir, env, cleanups = [] }, args, { stdin = '', stopWith = 'SIGKILL', ...options } = {}) {
  const child = spawn(BINARY, args, { cwd: dir, env, ...options });
  child.stdin.on('error', () => {}).end(stdin);
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr }),
  );
  // A server's browser writes to the user's folder, so it has to end before that is removed.
  const stop = () => child.kill(stopWith) && stopWith !== 'SIGKILL' && ended;
  cleanups.push(stop);
  return { child, ended, stop };
}

/**
 * Runs a command of `me` that serves until the test ends. `banner` is what it has printed on the stream `on` once
 * that matches `ready`. `ended` is the process's `close` event.
 */
export async function startServer(t, me, args, { on = 'stdout', ready = /\n/ } = {}) {
  const { child, ended, stop } = startAs(me, args, { stopWith: 'SIGTERM' });
  const closed = once(child, 'close');
  t.after(stop);
  const banner = await new Promise((resolve, reject) => {
    let printed = '';
    child[on].on('data', (chunk) => {
      printed += chunk;
      if (ready.test(printed)) resolve(printed);
    });
    ended.then((end) => reject(new Error(`the server ended: ${JSON.stringify(end)}`)), reject);
  });
  return { child, ended: closed, banner };
}

/** The same, for a command that gives its address as `url` with `--json`. */
export async function startWithAddress(t, me, args) {
  const { banner, ...server } = await startServer(t, me, [...args, '--json']);
  const { url } = JSON.parse(banner);
  assert.ok(url, banner);
  return { ...server, url };
}

/** A user of Toolpage. All that they start or leave open is gone when the test ends. */
export function user(t, extraEnv = {}) {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tp-')));
  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    TOOLPAGE_HOME: path.join(dir, 'home'),
    ...BROWSER_ENV,
    ...extraEnv,
  };
  const cleanups = [];

  const start = (args, options) => startAs({ dir, env, cleanups }, args, options);
  const run = (...args) => start(args).ended;

  /** The document that `--json` prints, with the exit code as `code`. */
  async function json(...args) {
    const { code, stdout, stderr } = await run(...args, '--json');
    assert.ok(stdout, `no output, exit code ${code}: ${stderr}`);
    return { code, ...JSON.parse(stdout) };
  }

  /** Opens a page in the background host. */
  async function open(url, ...flags) {
    const listing = await json('open', url, ...flags);
    assert.equal(listing.code, 0, listing.error);
    const names = async () => (await json('tools', listing.page)).tools.map(({ name }) => name);
    return { ...listing, names, call: (...args) => json('call', listing.page, ...args) };
  }

  /** Connects the SDK's client to `toolpage mcp ...args`. */
  async function mcp(args = [], { capabilities = {} } = {}) {
    const transport = new StdioClientTransport({
      command: BINARY,
      args: ['mcp', ...args],
      env,
      cwd: dir,
      maxBufferSize: 2 ** 28,
    });
    const client = new Client({ name: 'tests', version: '1' }, { capabilities });
    await client.connect(transport);
    cleanups.push(() => client.close());
    const use = (name, input = {}, options = {}) =>
      client.callTool({ name, arguments: input }, undefined, options);
    return {
      client,
      pid: transport.pid,
      use,
      call: (tool, input, options) => use('call', { tool, input }, options),
    };
  }

  t.after(async () => {
    for (const cleanup of cleanups) await cleanup();
    await run('close', '--all');
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  });
  return { dir, env, cleanups, start, run, json, open, mcp };
}
