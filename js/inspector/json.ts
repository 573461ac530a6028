// JSON that keeps its digits: a number that JavaScript would rewrite stays as it was written.
import { h } from './dom.ts';
import { textBlock, visible } from './text.ts';

const exact = JSON as typeof JSON & { rawJSON(text: string): unknown; isRawJSON(value: unknown): boolean };

const keepDigits = (_key: string, value: unknown, context?: { source?: string }) =>
  typeof value === 'number' && context?.source && context.source !== String(value)
    ? exact.rawJSON(context.source)
    : value;

export const parse = (text: string): unknown => JSON.parse(text, keepDigits);

export const isNumber = (value: unknown) => typeof value === 'number' || Boolean(exact.isRawJSON?.(value));

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isNumber(value);

/** The value of `text`, or `undefined` if it is not JSON. */
export function tryParse(text: string) {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** A string may lack its end, since long results are cut. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;
const DEEPEST_INDENT = 24;
/** Past this many characters, colour would cost more elements than it is worth. */
const LONGEST_COLOURED = 30_000;

export const compact = (json: string) => json.match(TOKEN)?.join('') ?? '';

/** Indents JSON text without reading its values, so that order, digits and escapes all stay. */
export function indent(json: string) {
  let depth = 0;
  const line = () => `\n${'  '.repeat(Math.max(0, Math.min(depth, DEEPEST_INDENT)))}`;
  return compact(json).replace(TOKEN, (token) => {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (token === '{' || token === '[' || token === ',') return token + line();
    if (token === '}' || token === ']') return line() + token;
    return token === ':' ? ': ' : token;
  });
}

/** JSON text as an indented, coloured block. `strict` is as for `visible`. */
export function jsonBlock(json: string, strict = false) {
  const text = indent(json);
  if (text.length > LONGEST_COLOURED) return textBlock(text, strict);
  const block = h('pre', { class: 'code' });
  let done = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (/^[{}[\],:]/.test(token)) continue;
    const end = index + token.length;
    const kind = text[end] === ':' ? 'key' : token.startsWith('"') ? 'string' : 'literal';
    block.append(text.slice(done, index), h('span', { class: kind }, visible(token, strict)));
    done = end;
  }
  block.append(visible(text.slice(done), strict));
  return block;
}
