// Opens a URL in a headless browser that can reach nothing but loopback. Pages report back over HTTP.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const chromium =
  (...flags) =>
  (profile, url) => [
    process.env.CHROME || 'chromium',
    '--headless',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    '--disable-gpu',
    '--no-first-run',
    '--no-proxy-server',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-popup-blocking',
    '--disable-background-timer-throttling',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1',
    // Keeps a headless browser open after the page has loaded, without opening a port.
    '--remote-debugging-pipe',
    `--user-data-dir=${profile}`,
    ...flags,
    url,
  ];

const FIREFOX_PREFERENCES = {
  // Nothing listens there, and loopback is never proxied.
  'network.proxy.type': 1,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': 9,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': 9,
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.preonboarding.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.disable_open_during_load': false,
  'focusmanager.testmode': true,
  // Its navigator.modelContext must not be taken for the real thing.
  'dom.modelcontext.enabled': true,
};

function firefox(profile, url) {
  const lines = Object.entries(FIREFOX_PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
  );
  fs.writeFileSync(path.join(profile, 'user.js'), lines.join('\n'));
  return [process.env.FIREFOX || 'firefox-esr', '--headless', '--no-remote', '--profile', profile, url];
}

/** `native` has WebMCP of its own; the other two need the polyfill. */
export const BROWSERS = { native: chromium('--enable-features=WebMCP'), chromium: chromium(), firefox };

/** Resolves as `done` does, and fails if the browser is missing or ends first. */
export async function visit(browser, url, done) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'toolpage-polyfill-'));
  const [command, ...args] = BROWSERS[browser](profile, url);
  // Chromium ends when its pipe closes. Firefox stays in our process group, so that an interrupt reaches it.
  const detached = browser !== 'firefox';
  const child = spawn(command, args, {
    detached,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    env: { ...process.env, HOME: profile, TMPDIR: profile },
  });
  const exited = once(child, 'exit');
  const failed = exited.then(([code]) => Promise.reject(new Error(`${command} ended early with ${code}`)));
  try {
    return await Promise.race([done, failed]);
  } finally {
    if (child.pid && child.exitCode === null && !child.signalCode)
      process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
    await exited.catch(() => {});
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  }
}
