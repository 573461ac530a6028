// Who has registered each script tool. A page may register one tool in several places, such as on
// `document` and on `navigator`, or through a polyfill of its own that passes it on. It is one tool.

import { copyOfSignal } from './natives.ts';

interface Holder {
  readonly controller: AbortController;
  readonly places: Set<object>;
  /** The one that the page first registered it with. */
  readonly signal: AbortSignal | undefined;
  readonly registration: Promise<void>;
}

export interface RegisterOptions {
  signal?: AbortSignal;
  exposedTo?: string[];
}

const holders = new Map<string, Holder>();

/** Names that a page's polyfill is taking in right now. What it does with them meanwhile is its own bookkeeping. */
let kept = new Set<string>();

export const isKept = (name: string): boolean => kept.has(name);

export function keeping<Result>(names: string[], act: () => Result): Result {
  const outer = kept;
  kept = new Set([...outer, ...names]);
  try {
    return act();
  } finally {
    kept = outer;
  }
}

export function release(name: string): void {
  if (!isKept(name)) holders.get(name)?.controller.abort();
}

export const isHeld = (name: string): boolean => holders.has(name);

export function namesHeldBy(place: object): string[] {
  return [...holders].filter(([, { places }]) => places.has(place)).map(([name]) => name);
}

export function isHeldBy(name: string, place: object): boolean {
  return holders.get(name)?.places.has(place) ?? false;
}

export function forgetHolders(): void {
  holders.clear();
}

/** Has `register` make the registration, with a signal that `release` also aborts, unless another place has the tool. */
export function hold(
  name: string,
  place: object,
  signal: AbortSignal | undefined,
  register: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const last = holders.get(name);
  // The page's own abort listeners run before ours, and may already want the name back.
  if (last?.signal?.aborted) last.controller.abort(last.signal.reason);
  const known = holders.get(name);
  const controller = known && !known.places.has(place) ? known.controller : new AbortController();
  const follow = (): void => controller.abort(signal?.reason);
  if (signal?.aborted) return register(signal);
  const copy = signal && copyOfSignal(signal);
  copy?.addEventListener('abort', follow, { once: true, signal: controller.signal });
  if (controller === known?.controller) {
    known.places.add(place);
    return known.registration;
  }
  const registration = register(controller.signal);
  // The same place again is a duplicate, which the browser refuses.
  if (known) return registration;
  const holder = { controller, places: new Set([place]), signal: copy, registration };
  const drop = (): void => {
    if (holders.get(name) === holder) holders.delete(name);
  };
  holders.set(name, holder);
  controller.signal.addEventListener('abort', drop);
  return registration.catch((error) => {
    drop();
    throw error;
  });
}
