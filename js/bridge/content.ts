// What a page has to say to a call that navigated to it.

import { shadowRootOf } from './form-elements.ts';
import { attempt, parse } from './natives.ts';
import { encode, returned, withBody } from './reply.ts';

const isJson = (text: string): boolean => attempt(() => parse(text)) !== undefined;

/** The text of the tree as it is rendered, through shadow roots and slots. */
function composedText(node: Node): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, ' ') : '';
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none' || visibility === 'hidden' || node.localName === 'noscript') return '';
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  const children = assigned.length > 0 ? assigned : [...(shadowRootOf(node) ?? node).childNodes];
  const text = children.map(composedText).join('');
  if (display === 'table-cell') return `${text}\t`;
  return /^(inline|contents)/.test(display) && node.localName !== 'br' ? text : `\n${text}\n`;
}

function renderedText(body: HTMLElement): string {
  // `innerText` knows more of layout, but does not see into web components.
  // biome-ignore lint/performance/useDomNodeTextContent: only rendered text is wanted
  if (![body, ...body.querySelectorAll('*')].some(shadowRootOf)) return body.innerText;
  return composedText(body).replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : space));
}

export function readText(): string {
  // The browser wraps text and JSON responses in a viewer of its own.
  const viewer = document.contentType.includes('html') ? null : document.querySelector('pre');
  const text =
    viewer?.textContent ??
    (document.body ? renderedText(document.body) : document.documentElement?.textContent);
  return encode(returned((text ?? '').trim()));
}

/** The JSON-LD blocks, each as written so that no digit changes, or else the readable text. */
export function readContent(): string {
  const scripts = document.querySelectorAll('script[type="application/ld+json" i]');
  const blocks = [...scripts].map(({ textContent }) => (textContent ?? '').toWellFormed()).filter(isJson);
  return blocks.length > 0 ? encode(withBody('value', `[${blocks.join(',')}]`)) : readText();
}
