// A person's browser, for pages that tests click and type in: Puppeteer over the one that TEST_PLATFORM names.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import puppeteer from 'puppeteer-core';
import { PLATFORM, RESOLVER } from './toolpage.mjs';

const PATIENCE_MS = 60_000;

/** Puppeteer does not search PATH. */
const installed = (name) =>
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => fs.existsSync(file)) ?? name;

const chromium = (webmcp) => ({
  executablePath: installed(process.env.TOOLPAGE_BROWSER ?? 'chromium'),
  pipe: true,
  args: [RESOLVER, '--no-proxy-server', webmcp, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
});

const BROWSERS = {
  native: chromium('--enable-features=WebMCP'),
  polyfill: chromium('--disable-features=WebMCP'),
  firefox: {
    browser: 'firefox',
    executablePath: installed('firefox-esr'),
    // Nothing listens there, and loopback is never proxied.
    extraPrefsFirefox: {
      'network.proxy.type': 1,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': 9,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': 9,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
    },
  },
};

/**
 * Starts a browser that reaches only loopback and ends with the test. `open(url, viewport)` gives a Puppeteer
 * page, whose `errors` gathers its uncaught exceptions.
 */
export async function driver(t, platform = PLATFORM) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'tp-driver-'));
  const browser = await puppeteer.launch({
    ...BROWSERS[platform],
    timeout: PATIENCE_MS,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home },
  });
  t.after(async () => {
    await browser.close();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  });

  async function open(url, viewport = { width: 1440, height: 900 }) {
    const page = Object.assign(await browser.newPage(), { errors: [] });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => page.errors.push(error.message));
    await page.setViewport(viewport);
    await page.goto(url);
    return page;
  }
  return { browser, open };
}
