// The page's timeouts that are worth waiting for: each piece of code only until it has run once.

import { intercept, now, sourceOf, startTimer, stopTimer } from '../bridge/natives.ts';

export interface Timeout {
  source: string;
  setAt: number;
  due: number;
}

const MOST_REMEMBERED = 1000;
const LONGEST_SOURCE = 5000;

const pending = new Map<unknown, Timeout>();
/** Code that sets a timer for itself again is a clock or a poll. */
const repeating = new Set<string>();
const waiters = new Set<() => void>();
let firing: string | undefined;

export function wake(): void {
  for (const waiter of [...waiters]) waiter();
}

/** Resolves to whether `holds` came true within the budget. It is tried at each `wake`. */
export function until(budgetMs: number, holds: () => boolean): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (): void => {
      stopTimer(timer);
      waiters.delete(test);
      resolve(holds());
    };
    const test = (): unknown => holds() && end();
    const timer = startTimer(end, budgetMs);
    waiters.add(test);
    test();
  });
}

/** Resolves to whether there was anything to wait for. */
export async function awaitTimers(budgetMs: number, counts: (timeout: Timeout) => boolean): Promise<boolean> {
  const deadline = now() + budgetMs;
  const isDone = (): boolean =>
    ![...pending.values()].some(
      (each) => each.due <= deadline && !repeating.has(each.source) && counts(each),
    );
  if (isDone()) return false;
  await until(budgetMs, isDone);
  return true;
}

export function watchTimers(): void {
  intercept(window, 'setTimeout', (proceed, _self, args) => {
    const [callback, delay] = args;
    if (typeof callback !== 'function' || pending.size >= MOST_REMEMBERED) return proceed();
    const source = `${Number(delay)} ${sourceOf(callback).slice(0, LONGEST_SOURCE)}`;
    if (source === firing && repeating.size < MOST_REMEMBERED) repeating.add(source);
    args[0] = function (this: unknown, ...values: unknown[]): unknown {
      firing = source;
      try {
        return Reflect.apply(callback, this, values);
      } finally {
        firing = undefined;
        pending.delete(id);
        wake();
      }
    };
    const id = proceed();
    pending.set(id, { source, setAt: now(), due: now() + (Number(delay) || 0) });
    return id;
  });
  intercept(window, 'clearTimeout', (proceed, _self, [id]) => {
    if (pending.delete(id)) wake();
    return proceed();
  });
}
