// Reads a tool's `execute` for a second parameter that is used as a signal. It is `{signal}` that is passed.

import { sourceOf } from '../bridge/natives.ts';

const LONGEST_SOURCE = 50_000;

/** The name of the second parameter, unless it is a pattern, and the text after the parameters. */
function secondParameter(source: string): [name: string, body: string] | undefined {
  const head = /^[\w$\s*]*\(/.exec(source)?.[0];
  let depth = 0;
  for (let at = head?.length ?? source.length; at < source.length && depth >= 0; at++) {
    const character = source[at] as string;
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character)) depth--;
    else if (character === ',' && depth === 0) {
      const [whole, name] = /^\s*([\w$]+)/.exec(source.slice(at + 1)) ?? [];
      return whole && name ? [name, source.slice(at + 1 + whole.length)] : undefined;
    }
  }
  return undefined;
}

export function mistakesOptionsForSignal(execute: unknown): boolean {
  const [name, body] = secondParameter(sourceOf(execute).slice(0, LONGEST_SOURCE)) ?? [];
  if (!name || !body) return false;
  const word = `(?<![\\w$.])${name.replaceAll('$', '\\$')}(?![\\w$])`;
  const has = (pattern: string): boolean => new RegExp(pattern).test(body);
  const asSignal = `${word}\\??\\.(aborted|throwIfAborted|onabort|addEventListener)\\b|\\bsignal\\s*:\\s*${word}\\s*[,}]`;
  const asShorthand = name === 'signal' && has('[{,]\\s*signal\\s*(}|,\\s*[\\w$]+\\s*[:,}])');
  const asOptions = `${word}\\??\\.signal\\b|}\\s*=\\s*${word}|${word}\\s+instanceof\\b`;
  const asAnother = `${word}\\s*=(?!=)|\\b(let|const|var)\\s+${word}|${word}(\\s*,\\s*[\\w$]+)*\\)\\s*=>|function[\\w$\\s]*\\([\\w$\\s,]*${word}`;
  return (has(asSignal) || asShorthand) && !has(asOptions) && !has(asAnother);
}
