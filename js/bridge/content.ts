// What a page has to say to a call that navigated to it.

import { parse } from './natives.ts';
import { encode, returned, withBody } from './reply.ts';

function isJson(text: string): boolean {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}

export function readText(): string {
  // The browser wraps text and JSON responses in a viewer of its own.
  const viewer = document.contentType.includes('html') ? null : document.querySelector('pre');
  // biome-ignore lint/performance/useDomNodeTextContent: only rendered text is wanted
  const text = viewer?.textContent ?? document.body?.innerText ?? document.documentElement?.textContent ?? '';
  return encode(returned(text.trim()));
}

/** The JSON-LD blocks, each as written so that no digit changes, or else the readable text. */
export function readContent(): string {
  const scripts = document.querySelectorAll('script[type="application/ld+json" i]');
  const blocks = [...scripts].map(({ textContent }) => (textContent ?? '').toWellFormed()).filter(isJson);
  return blocks.length > 0 ? encode(withBody('value', `[${blocks.join(',')}]`)) : readText();
}
