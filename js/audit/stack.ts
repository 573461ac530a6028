// Where in the page's scripts the running code was called from.

import { stackText } from '../bridge/natives.ts';
import { short } from './bounds.ts';

export interface Place {
  url: string;
  line: number;
  column: number;
}

const DEEPEST = 40;
const MOST_FRAMES = 12;
/** Our own frames have no web address. Those of evaluated code end otherwise, or name what evaluated it. */
const FRAME = /(?:^|[\s(@])((?:https?|file):\/\/\S+?):(\d+):(\d+)\)?$/;

/** The innermost first. */
export function callers(): Place[] {
  return stackText(DEEPEST)
    .split('\n')
    .flatMap((text) => {
      const [, url, line, column] = FRAME.exec(text) ?? [];
      return url ? [{ url: short(url, 2000), line: Number(line), column: Number(column) }] : [];
    })
    .slice(0, MOST_FRAMES);
}
