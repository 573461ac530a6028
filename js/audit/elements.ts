// How an element is found again in the page's source.

import { attribute } from '../shared/forms.ts';
import { short } from './bounds.ts';

/** `crates/toolpage-check/src/gather/source.rs` makes the same key from a tag. */
const IDENTIFYING = ['id', 'name', 'type', 'action', 'src', 'http-equiv', 'toolname'];

export interface Locator {
  key: string;
  /** Its place among the elements with that key. */
  index: number;
  among: number;
}

const localNameOf = Object.getOwnPropertyDescriptor(Element.prototype, 'localName')?.get;

const keyOf = (element: Element): string =>
  [localNameOf?.call(element), ...IDENTIFYING.map((name) => attribute(element, name) ?? '')].join('\n');

/** Indexes the document once for many look-ups. */
export function locators(selector: string): (element: Element) => Locator {
  const counts = new Map<string, number>();
  const indexes = new Map<Element, number>();
  for (const element of document.querySelectorAll(selector)) {
    const key = keyOf(element);
    indexes.set(element, counts.get(key) ?? 0);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return (element) => {
    const key = keyOf(element);
    return { key: short(key, 1000), index: indexes.get(element) ?? 0, among: counts.get(key) ?? 1 };
  };
}
