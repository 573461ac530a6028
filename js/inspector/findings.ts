// `check`'s findings, and places in a page's source.
import type { Finding, Place } from './api.ts';
import { badge, h } from './dom.ts';
import { counted, visible } from './text.ts';

const MOST_SHOWN = 100;
const TONES = { error: 'bad', warning: 'warn', note: '' };
const SEVERITIES = ['error', 'warning', 'note'] as const;

/** Such as `tools.js:29:24`, with the whole address on hover. */
export function placeLabel({ url, line, column }: Place) {
  const file =
    url
      .replace(/[?#].*/, '')
      .split('/')
      .pop() || '(index)';
  return h('code', { title: url }, visible([file, line, column].filter(Boolean).join(':')));
}

/** Counts the findings of the worst severity among them. */
export function findingsBadge(findings: Finding[]) {
  for (const severity of SEVERITIES) {
    const count = findings.filter((finding) => finding.severity === severity).length;
    if (count) return badge(counted(count, severity), TONES[severity]);
  }
}

const withCode = (advice: string) =>
  advice.split('`').map((piece, index) => (index % 2 ? h('code', {}, visible(piece)) : visible(piece)));

const findingItem = (finding: Finding) =>
  h(
    'li',
    { class: TONES[finding.severity] },
    h('p', {}, h('strong', {}, `${finding.severity} `), h('code', {}, finding.rule)),
    h('p', {}, visible(finding.message)),
    h('p', { class: 'muted' }, ...withCode(finding.fix), ' ', Boolean(finding.line) && placeLabel(finding)),
  );

export const findingList = (findings: Finding[]) =>
  h(
    'ul',
    { class: 'findings' },
    ...findings.slice(0, MOST_SHOWN).map(findingItem),
    findings.length > MOST_SHOWN && h('li', {}, `toolpage check lists all ${findings.length}.`),
  );
