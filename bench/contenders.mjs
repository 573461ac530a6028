// One entry per contender. To add one, copy an entry and fill in:
//   command(run)            argv of its stdio MCP server (may also set run.env or write files)
//   open(mcp, url, run)     load a page
//   discover(mcp)           optional: what an agent must do next to see the tools' schemas
//   call(mcp, name, args)   call a page tool and return the MCP result
//   cli                     optional: { open(run, url) -> list of argv, call(name, args) -> argv }
//   optional: true          leaves it out unless --only names it
import fs from 'node:fs';
import path from 'node:path';
import { CHROME, FLAGS } from './lib/chrome.mjs';
import { startFloor } from './lib/floor.mjs';
import { freePort } from './lib/server.mjs';
import { until } from './lib/session.mjs';
import { ON_CHROMIUM, TOOLPAGE } from './lib/toolpage.mjs';

const installed = (file) => path.join(import.meta.dirname, 'node_modules', file);
const node = (file) => [process.execPath, installed(file)];

const devtools = (pkg) => {
  const [server, cli] = ['chrome-devtools-mcp', 'chrome-devtools'].map((bin) =>
    node(`${pkg}/out/Default/gen/src/bin/${bin}.js`),
  );
  const options = [
    '--categoryExperimentalWebmcp',
    '--headless',
    '--isolated',
    '--no-usage-statistics',
    '--no-performance-crux',
    `--executablePath=${CHROME}`,
    ...FLAGS.map((flag) => `--chromeArg=${flag}`),
  ];
  return {
    command: () => [...server, ...options],
    open: (mcp, url) => mcp.callTool('navigate_page', { pageId: 1, url }), // the reply carries the schemas
    call: (mcp, toolName, args) =>
      mcp.callTool('execute_webmcp_tool', { pageId: 1, toolName, input: JSON.stringify(args) }),
    cli: {
      open: (_run, url) => [
        [...cli, 'start', ...options],
        [...cli, 'navigate_page', '1', '--url', url],
      ],
      call: (name, args) => [...cli, 'execute_webmcp_tool', '1', name, '--input', JSON.stringify(args)],
    },
  };
};

const playwrightCli = node('playwright-core/lib/tools/cli-client/cli.js');
const playwright = (settings = {}) => {
  const launchOptions = { executablePath: CHROME, headless: true, chromiumSandbox: false, args: FLAGS };
  const config = (run) =>
    `--config=${run.writeJson('playwright.json', { browser: { browserName: 'chromium', isolated: true, launchOptions }, ...settings })}`;
  return {
    command: (run) => [...node('@playwright/mcp/cli.js'), config(run)],
    open: (mcp, url) => mcp.callTool('browser_navigate', { url }),
    discover: (mcp) => mcp.listTools(),
    call: (mcp, name, args) => mcp.callTool(`webmcp_${name}`, args),
    cli: {
      open: (run, url) => [[...playwrightCli, 'open', url, config(run)]],
      call: (name, args) => [...playwrightCli, 'webmcp-call', name, '--params', JSON.stringify(args)],
    },
  };
};

// The native binary, without the Node launcher in front of it.
function agentBrowser(run) {
  const binary = installed(`@agent-browser/cli-linux-${process.arch}-gnu/bin/agent-browser`);
  if (run) {
    fs.chmodSync(binary, 0o755);
    Object.assign(run.env, { AGENT_BROWSER_EXECUTABLE_PATH: CHROME, AGENT_BROWSER_ARGS: FLAGS.join('\n') });
  }
  return binary;
}

function toolpage(run) {
  if (run) Object.assign(run.env, ON_CHROMIUM);
  return TOOLPAGE;
}

export const contenders = {
  floor: { start: startFloor },

  toolpage: {
    command: (run) => [toolpage(run), 'mcp', '--max-result', '2000000'],
    open: (mcp, url) => mcp.callTool('open', { url }), // the reply carries the schemas
    call: (mcp, tool, input) => mcp.callTool('call', { tool, input }),
    cli: {
      open: (run, url) => [[toolpage(run), 'open', url]],
      call: (name, args) => [toolpage(), 'call', '@1', name, '--input', JSON.stringify(args)],
    },
  },

  devtools: devtools('chrome-devtools-mcp-1.13'),

  // 1.17 identifies tools by a CDP field that Chromium 156 does not send, and fails there.
  'devtools-latest': { ...devtools('chrome-devtools-mcp'), optional: true },

  playwright: playwright(),

  // By default Playwright waits 500 ms after every call for the page to settle.
  'playwright-nosettle': playwright({ timeouts: { settle: 0 } }),

  'agent-browser': {
    command: (run) => [agentBrowser(run), 'mcp', '--tools', 'core,webmcp'],
    open: (mcp, url) => mcp.callTool('agent_browser_open', { url }),
    discover: (mcp) => mcp.callTool('agent_browser_webmcp_list'),
    call: (mcp, tool, params) => mcp.callTool('agent_browser_webmcp_invoke', { tool, params }),
    cli: {
      open: (run, url) => [[agentBrowser(run), 'open', url]],
      call: (name, args) => [agentBrowser(), 'webmcp', 'invoke', name, '--params', JSON.stringify(args)],
    },
  },

  // The relay drives no browser and needs two scripts in the page, so the harness supplies both.
  relay: {
    async command(run) {
      const port = await freePort();
      run.site.mounts['/vendor/'] = installed('@mcp-b');
      run.site.connect = `ws://127.0.0.1:${port}`;
      run.site.head = `<script src="/vendor/global/dist/index.iife.js"></script>
        <script>document.modelContext = navigator.modelContext</script>
        <script defer src="/vendor/webmcp-local-relay/dist/browser/embed.js" data-relay-port="${port}"></script>`;
      return [...node('@mcp-b/webmcp-local-relay/dist/cli.js'), '--port', String(port)];
    },
    async open(mcp, url, run) {
      const before = mcp.listChanges;
      const withoutNativeApi = FLAGS.filter((flag) => !flag.includes('WebMCP'));
      run.spawn(
        [CHROME, ...withoutNativeApi, '--remote-debugging-port=0', `--user-data-dir=${run.dir}/profile`, url],
        'ignore',
      );
      await until('the page to reach the relay', () => mcp.listChanges > before);
    },
    discover: (mcp) => mcp.listTools(),
    call: (mcp, name, args) => mcp.callTool(name, args),
  },
};

export function select(only) {
  const names = only?.split(',') ?? Object.keys(contenders).filter((name) => !contenders[name].optional);
  for (const name of names) {
    if (!contenders[name])
      throw new Error(`unknown contender ${name}; known: ${Object.keys(contenders).join(', ')}`);
  }
  return names;
}
