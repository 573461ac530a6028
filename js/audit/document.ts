// What the document itself says: its links, scripts, frames and policies.

import { attempt } from '../bridge/natives.ts';
import { MOST_ITEMS, short } from './bounds.ts';
import { locators } from './elements.ts';

const MOST_LINKS = 5000;
const LONGEST_ADDRESS = 2000;
const LONGEST_META = 20_000;
const LOGS_OUT = /^\s*(log|sign)[\s-]?(out|off)\s*$/i;

const all = <Kind extends Element>(selector: string): Kind[] => [
  ...document.querySelectorAll<Kind>(selector),
];

const addresses = (found: string[], most: number): string[] =>
  [...new Set(found)]
    .filter((url) => url.length <= LONGEST_ADDRESS)
    .slice(0, most)
    .map((url) => url.toWellFormed());

function links(): string[] {
  const followed = all<HTMLAnchorElement>(
    'a[href]:not([download],[data-method],[data-turbo-method]),area[href]',
  ).filter((link) => link.origin === location.origin && !LOGS_OUT.test(link.textContent ?? ''));
  return addresses(
    followed.map(({ href }) => href.split('#')[0] as string),
    MOST_LINKS,
  );
}

function scripts(): string[] {
  const loaded = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const imported = loaded.filter(
    ({ name, initiatorType }) => initiatorType === 'script' || /\.m?js(\?|$)/.test(name),
  );
  return addresses(
    [...all<HTMLScriptElement>('script[src]').map(({ src }) => src), ...imported.map(({ name }) => name)],
    MOST_ITEMS,
  );
}

export function describeDocument(): object {
  const locate = locators('meta[http-equiv],iframe');
  const metas = (name: string): object[] =>
    all<HTMLMetaElement>(`meta[http-equiv="${name}" i]`)
      .slice(0, 20)
      .map((meta) => ({ locator: locate(meta), text: short(meta.content, LONGEST_META) }));
  return {
    isHtml: /html/.test(document.contentType),
    isSecure: isSecureContext,
    language: short(document.documentElement?.lang ?? '', LONGEST_META),
    mentionsApi: all('script:not([src])').some(({ textContent }) => textContent?.includes('modelContext')),
    links: attempt(links) ?? [],
    scripts: attempt(scripts) ?? [],
    relations: all<HTMLLinkElement>('link[rel][href]')
      .filter(({ rel }) => /mcp|catalog/i.test(rel))
      .slice(0, 20)
      .map(({ rel, href }) => [short(rel), short(href, LONGEST_ADDRESS)]),
    securityPolicies: metas('content-security-policy'),
    trialTokens: metas('origin-trial'),
    iframes: all<HTMLIFrameElement>('iframe')
      .slice(0, MOST_ITEMS)
      .map((frame) => ({ locator: locate(frame), text: short(frame.src, LONGEST_ADDRESS) })),
  };
}
