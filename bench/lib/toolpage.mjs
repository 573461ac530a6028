// The binary that is measured, and the settings that give it the benchmark's browser.
import path from 'node:path';
import { CHROME, FLAGS } from './chrome.mjs';

export const TOOLPAGE = path.resolve(
  process.env.TOOLPAGE ?? path.join(import.meta.dirname, '../../target/release/toolpage'),
);

export const ON_CHROMIUM = { TOOLPAGE_BROWSER: CHROME, TOOLPAGE_BROWSER_ARGS: FLAGS.join('\n') };

const DEAD_PROXY = 'http://127.0.0.1:9';
export const ON_FIREFOX = {
  TOOLPAGE_BROWSER: process.env.FIREFOX ?? 'firefox-esr',
  http_proxy: DEAD_PROXY,
  https_proxy: DEAD_PROXY,
};
