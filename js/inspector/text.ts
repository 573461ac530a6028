// Wording, and showing a page's text so that none of it is hidden.
import { h } from './dom.ts';

/** What steers or reorders text or takes no room, and halves of characters. Line breaks and tabs are fine. */
const HIDDEN = /((?:(?![\n\t])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])+)/u;
/** Joiners and the emoji selector are part of ordinary writing. */
const ORDINARY = /^(?:\u200c|\u200d|\ufe0f|\r){1,2}$/;
/** Any more in one text are spelt out with no mark. */
const MOST_MARKS = 100;
const PIECE_LENGTH = 20_000;
/** Whole lines where they fit. */
const PIECE = new RegExp(`.{1,${PIECE_LENGTH}}(?:\\n|$)|.{1,${PIECE_LENGTH}}`, 'gsu');

const escapeUnits = (text: string) =>
  text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Text with each hidden character marked and spelt out. Unless `strict`, ordinary joiners are left to work. */
export function visible(text: string, strict = false) {
  const nodes = document.createDocumentFragment();
  let plain = '';
  for (const [index, piece] of text.split(HIDDEN).entries()) {
    if (index % 2 === 0 || (!strict && ORDINARY.test(piece))) plain += piece;
    else if (index > 2 * MOST_MARKS) plain += escapeUnits(piece);
    else {
      nodes.append(plain, h('mark', { title: 'Hidden characters' }, escapeUnits(piece)));
      plain = '';
    }
  }
  nodes.append(plain);
  return nodes;
}

/** A block for text of any length. A long one is in pieces, and only those in view are laid out. */
export function textBlock(text: string, strict = false) {
  const block = h('pre', { class: 'code' });
  if (text.length <= PIECE_LENGTH) block.append(visible(text, strict));
  else
    for (const [piece] of text.matchAll(PIECE))
      block.append(h('span', { class: 'piece' }, visible(piece, strict)));
  return block;
}

export const number = (value: number) => value.toLocaleString('en');

export const counted = (count: number, noun: string) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Such as `3 of 1,000`, or `1,000` for all of them. */
export function share(some: number, all: number) {
  if (some < all) return `${number(some)} of ${number(all)}`;
  return all ? number(all) : '';
}

export const clip = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length)}…` : text;

export function duration(ms: number) {
  if (ms < 1000) return `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
  return `${(ms / 1000).toFixed(1)} s`;
}

/** A filter that holds for text with every word of `query` in it, in any case. */
export function matcher(query: string) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text: () => string) => {
    if (!words.length) return true;
    const lower = text().toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}
