// Reads as much of the manual's Markdown as its tests need.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../lib/toolpage.mjs';

const inDocs = fs.readdirSync(path.join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`);

export const PAGES = ['README.md', 'CHANGELOG.md', 'ARCHITECTURE.md', ...inDocs.sort()].filter((name) =>
  name.endsWith('.md'),
);

/** The rules' samples are run by their own tests, and so are the ways to install. */
export const MANUAL = PAGES.filter((name) => !/^docs\/(rules\/|install\.md)/.test(name));

export const textOf = (page) => fs.readFileSync(path.join(ROOT, page), 'utf8').replaceAll('\r\n', '\n');

const FENCE = /^ *(?<fence>`{3,}|~{3,})(?<language>.*)\n(?<code>[\s\S]*?)^ *\k<fence>$/gm;
const COMMENT = /^<!-- (?<mark>[^:\n]*?)(?:: (?<detail>.*))? -->$/gm;
const STEP = new RegExp(`${COMMENT.source}|${FENCE.source}`, 'gm');

export const proseOf = (text) => text.replace(FENCE, '').replace(COMMENT, '');

/**
 * The fenced blocks in order, as `{line, language, code}`. A block also has the `mark` and `detail` of a comment
 * `<!-- mark: detail -->` before it. The mark `run` stands alone, as a block of one command that readers do not see.
 */
export function stepsOf(text) {
  const steps = [];
  let waiting;
  for (const { groups, index } of text.matchAll(STEP)) {
    const { mark, detail, language, code } = groups;
    const line = text.slice(0, index).split('\n').length;
    if (mark === undefined) steps.push({ line, language, code, ...waiting });
    else if (waiting) break;
    else if (mark === 'run') steps.push({ line, language: 'sh', code: detail });
    waiting = mark === undefined || mark === 'run' ? undefined : { mark, detail };
  }
  if (waiting) throw new Error(`the comment "${waiting.mark}" has no block of its own`);
  return steps;
}

/** The commands of a `sh` or `console` block. In the latter, each has the output that is `shown` for it. */
export function commandsOf({ language, code }) {
  if (language === 'sh')
    return code
      .trim()
      .split('\n')
      .map((command) => ({ command }));
  return code
    .split(/^\$ /m)
    .filter(Boolean)
    .map((part) => ({ command: part.split('\n')[0], shown: part.slice(part.indexOf('\n') + 1) }));
}

/** Matches what is shown. `…` stands for any text within a line or, on a line of its own, for any lines. */
export function patternOf(shown) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const line = (text) => (text === '…' ? '(?:.*\n)*' : `${text.split('…').map(literal).join('.*')}\n`);
  return new RegExp(`^${shown.split('\n').slice(0, -1).map(line).join('')}$`);
}

export const inlineCodeOf = (text) =>
  [...proseOf(text).matchAll(/`([^`]+)`/g)].map(([, code]) => code.replace(/\s+/g, ' '));

export const linksOf = (text) =>
  [
    ...proseOf(text)
      .replace(/`[^`]+`/g, 'code')
      .matchAll(/\]\(([^)\s]+)\)/g),
  ].map(([, target]) => target);

/** As GitHub makes them. */
export const anchorsOf = (text) =>
  [...proseOf(text).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
