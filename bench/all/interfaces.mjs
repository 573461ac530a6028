// One client for each way into Toolpage. Each operation gives `{ms, ...}`, and fails unless it succeeded.
//   open(url)               { ms, page, count }, with the number of tools
//   call(page, tool, input) { ms, value }
//   discover(url)           { ms, text }
// `offers` says which workloads apply.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import path from 'node:path';
import { CHROME, FLAGS } from '../lib/chrome.mjs';
import { startFloor } from '../lib/floor.mjs';
import { Mcp, textOf } from '../lib/mcp.mjs';
import { McpOverHttp } from '../lib/mcp-http.mjs';
import { Rpc } from '../lib/rpc.mjs';
import { timed } from '../lib/sampling.mjs';
import { freePort } from '../lib/server.mjs';
import { mustSucceed } from '../lib/session.mjs';
import { ON_CHROMIUM, ON_FIREFOX, TOOLPAGE } from '../lib/toolpage.mjs';

const IN_BROWSER = ['sites', 'navigation', 'pages'];
const EVERYTHING = [...IN_BROWSER, 'no browser'];
const WHOLE_RESULTS = ['--max-result', '100000000'];

/** Adds `closeAll` to a client that has `close(page)`. */
function tracked(offers, client) {
  const pages = new Set();
  const close = (page) => pages.delete(page) && client.close(page);
  return {
    ...client,
    offers,
    close,
    async open(...what) {
      const opened = await client.open(...what);
      pages.add(opened.page);
      return opened;
    },
    async closeAll() {
      for (const page of pages) await close(page);
    },
  };
}

/** For what prints the documents of `--json`. `ask(method, params)` gives `{ms, output}`. */
const speakingJson = (ask) => ({
  async open(url) {
    const { ms, output } = await ask('open', { url });
    return { ms, page: output.page ?? url, count: output.tools.length };
  },
  async call(page, tool, input) {
    const { ms, output } = await ask('call', { page, tool, input });
    assert.equal(output.outcome, 'done', output.error);
    return { ms, value: output.value };
  },
  close: (page) => ask('close', { page }),
  async discover(url) {
    const { ms, output } = await ask('discover', { url });
    return { ms, text: JSON.stringify(output) };
  },
});

function commandLine(run, opener) {
  const words = {
    open: ({ url }) => [opener, url],
    call: ({ page, tool, input }) => ['call', page, tool, `--input=@${run.writeJson('input.json', input)}`],
    close: ({ page }) => ['close', page],
    discover: ({ url }) => ['discover', url],
  };
  return speakingJson(async (method, params) => {
    const argv = [TOOLPAGE, ...words[method](params), '--json'];
    const { ms, output } = await timed(() => run.exec(argv, ON_CHROMIUM));
    return { ms, output: JSON.parse(output) };
  });
}

async function speakingMcp(mcp) {
  await mcp.initialize();
  const ask = (name, input) => timed(async () => mustSucceed(await mcp.callTool(name, input)));
  return {
    async open(url) {
      const { ms, output } = await ask('open', { url });
      const [, page, count] = /(@\w+) \S+ has ([\d,]+) tool/.exec(textOf(output));
      return { ms, page, count: Number(count.replaceAll(',', '')) };
    },
    async call(page, tool, input) {
      const { ms, output } = await ask('call', { page, tool, input });
      return { ms, value: mcpValue(output) };
    },
    close: (page) => ask('close', { page }),
    async discover(url) {
      const { ms, output } = await ask('discover', { url });
      return { ms, text: textOf(output) };
    },
  };
}

function mcpValue({ content: [{ text }], _meta }) {
  const isFenced = text.startsWith('[toolpage]');
  const unfenced = isFenced ? text.slice(text.indexOf('>\n') + 2, text.lastIndexOf('\n')) : text;
  return _meta['toolpage/type'] === 'string' ? unfenced : JSON.parse(unfenced);
}

const onStdio = (run, env, flags = []) =>
  speakingMcp(new Mcp(run.spawn([TOOLPAGE, 'mcp', ...WHOLE_RESULTS, ...flags], undefined, env)));

async function onHttp(run) {
  const [port, token] = [await freePort(), crypto.randomUUID()];
  const argv = [TOOLPAGE, 'mcp', '--http', String(port), ...WHOLE_RESULTS];
  const server = run.spawn(argv, ['ignore', 'ignore', 'pipe'], { ...ON_CHROMIUM, TOOLPAGE_TOKEN: token });
  await once(server.stderr, 'data');
  return speakingMcp(new McpOverHttp(`http://127.0.0.1:${port}/mcp`, token));
}

function library(run) {
  const child = run.spawn([path.join(path.dirname(TOOLPAGE), 'examples/timed'), CHROME, ...FLAGS]);
  const rpc = new Rpc(child.stdin, child.stdout, '\n');
  return speakingJson((method, params) => rpc.request(method, params));
}

async function floor(run) {
  const session = await startFloor(run);
  return {
    // It cannot tell when a page has all its tools, so it is told.
    open: async (url, count) => ({ ...(await timed(() => session.open(url, count))), page: url, count }),
    async call(_, tool, input) {
      const { ms, output } = await timed(() => session.invoke(tool, input));
      return { ms, value: output.output };
    },
    close: session.close,
  };
}

export const INTERFACES = {
  'one-shot': (run) =>
    tracked(['sites', 'navigation', 'no browser'], { ...commandLine(run, 'tools'), close() {} }),
  async background(run) {
    const client = commandLine(run, 'open');
    // It keeps the host and its browser running, as an MCP server's are.
    await client.open(`${run.site.origin}/bench.html`);
    return tracked(EVERYTHING, client);
  },
  stdio: async (run) => tracked(EVERYTHING, await onStdio(run, ON_CHROMIUM)),
  http: async (run) => tracked(EVERYTHING, await onHttp(run)),
  library: (run) => tracked(EVERYTHING, library(run)),
  polyfill: async (run) => tracked(IN_BROWSER, await onStdio(run, ON_CHROMIUM, ['--runtime=polyfill'])),
  firefox: async (run) => tracked(IN_BROWSER, await onStdio(run, ON_FIREFOX)),
  floor: async (run) => tracked([], await floor(run)),
};
