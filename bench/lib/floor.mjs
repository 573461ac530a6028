// No MCP and no host process: the harness itself speaks CDP to the browser over a pipe.
import { once } from 'node:events';
import { CHROME, FLAGS } from './chrome.mjs';
import { Rpc } from './rpc.mjs';
import { until } from './session.mjs';

export async function startFloor(run) {
  const child = run.spawn(
    [
      CHROME,
      ...FLAGS,
      '--remote-debugging-pipe',
      `--user-data-dir=${run.dir}/profile`,
      '--no-startup-window',
    ],
    ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  );
  const cdp = new Rpc(child.stdio[3], child.stdio[4], '\0');
  await cdp.request('Browser.getVersion');
  return cdpSession(cdp);
}

export function cdpSession(cdp) {
  const tools = new Map();
  const early = new Map(); // results that arrived before their caller knew the invocation id
  let targetId;
  let sessionId;
  const page = (method, params) => cdp.request(method, params, { sessionId });
  cdp.on('WebMCP.toolsAdded', (event) => {
    for (const tool of event.tools) tools.set(tool.name, tool);
  });
  cdp.on('WebMCP.toolsRemoved', (event) => {
    for (const tool of event.tools) tools.delete(tool.name);
  });
  cdp.on(
    'WebMCP.toolResponded',
    (event) => cdp.emit(`done ${event.invocationId}`, event) || early.set(event.invocationId, event),
  );

  async function invoke(toolName, input) {
    await until(`tool ${toolName}`, () => tools.has(toolName), 1000);
    const { frameId } = tools.get(toolName);
    const { invocationId } = await page('WebMCP.invokeTool', { frameId, toolName, input });
    const response =
      early.get(invocationId) ??
      (await once(cdp, `done ${invocationId}`, { signal: AbortSignal.timeout(cdp.timeoutMs) }))[0];
    early.delete(invocationId);
    return response;
  }

  return {
    cdp,
    async open(url, count = 1) {
      if (!sessionId) {
        ({ targetId } = await cdp.request('Target.createTarget', { url: 'about:blank' }));
        ({ sessionId } = await cdp.request('Target.attachToTarget', { targetId, flatten: true }));
        await page('WebMCP.enable');
      }
      tools.clear();
      await page('Page.navigate', { url });
      await until("the page's tools", () => tools.size >= count);
    },
    async close() {
      sessionId = undefined;
      await cdp.request('Target.closeTarget', { targetId });
    },
    discover: async () => ({
      content: [{ text: JSON.stringify([...tools.values()].map(({ stackTrace, ...tool }) => tool)) }],
    }),
    invoke,
    async call(toolName, input = {}) {
      const { status, output, errorText, exception } = await invoke(toolName, input);
      const isError = status !== 'Completed';
      const value = isError ? `${status}: ${exception?.description ?? errorText}` : output;
      return { isError, content: [{ text: typeof value === 'string' ? value : JSON.stringify(value) }] };
    },
  };
}
