// A person's screen and browser. A DevTools connection of the test's own stands in for their hands.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { eventually } from './processes.mjs';
import { RESOLVER } from './toolpage.mjs';

export const WITH_PORT = '--remote-debugging-port=0';

/** Starts a screen, and gives its DISPLAY. */
export async function screen(t) {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => server.kill());
  await once(server, 'spawn');
  return `:${String(await once(server.stdout, 'data')).trim()}`;
}

/** Connects to the browser that was started on the profile in `folder` with `WITH_PORT`. */
export async function hands(t, folder) {
  const file = path.join(folder, 'DevToolsActivePort');
  const [, port, route] = await eventually(
    () => fs.existsSync(file) && /^(\d+)\n(.+)/.exec(fs.readFileSync(file, 'utf8')),
  );
  // The next browser on this profile has another port.
  fs.rmSync(file);
  const ws = `ws://127.0.0.1:${port}${route}`;
  const socket = new WebSocket(ws);
  t.after(() => socket.close());
  await once(socket, 'open');
  const waiting = new Map();
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    waiting.get(message.id)?.(message);
  };
  socket.onclose = () => {
    for (const settle of waiting.values()) settle({ result: {} });
  };
  const send = (method, params, sessionId) =>
    new Promise((resolve, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      socket.send(JSON.stringify({ id, method, params, sessionId }));
    });
  const tabs = async () =>
    (await send('Target.getTargets')).targetInfos.filter(({ type }) => type === 'page');

  async function tabAt(address) {
    const { targetId } = await eventually(async () => (await tabs()).find(({ url }) => url === address));
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    const command = (method, params) => send(method, params, sessionId);
    const read = async (expression) =>
      (await command('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true })).result
        .value;
    await eventually(() =>
      read(`location.href === ${JSON.stringify(address)} && document.readyState === 'complete'`).catch(
        () => {},
      ),
    );
    return {
      command,
      read,
      close: () => send('Target.closeTarget', { targetId }),
      /** A trusted key press, which unlike a click needs no painted frame to find its target. */
      async press(selector) {
        await read(`document.querySelector(${JSON.stringify(selector)}).focus()`);
        const enter = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13 };
        await command('Input.dispatchKeyEvent', { type: 'keyDown', text: '\r', ...enter });
      },
    };
  }

  return {
    ws,
    http: `http://127.0.0.1:${port}`,
    send,
    tabAt,
    urls: async () => (await tabs()).map(({ url }) => url).sort(),
    open: (url) => send('Target.createTarget', { url }).then(() => tabAt(url)),
  };
}

/** A browser that Toolpage did not start. */
export async function runningBrowser(t, ...flags) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tp-own-'));
  const fixed = ['--headless', '--no-sandbox', '--no-first-run', '--disable-background-networking', RESOLVER];
  const child = spawn(
    process.env.TOOLPAGE_BROWSER ?? 'chromium',
    [...fixed, WITH_PORT, `--user-data-dir=${folder}`, ...flags, 'about:blank'],
    { stdio: 'ignore', detached: true, env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder } },
  );
  const ended = once(child, 'close');
  async function kill() {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
    await ended;
  }
  t.after(async () => {
    await kill();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return { kill, ...(await hands(t, folder)) };
}
