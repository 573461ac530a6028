// Limits on the record, which keep it small whatever the page does.

const { toString: functionText } = Function.prototype;

export const MOST_ITEMS = 200;

export const short = (text: unknown, length = 300): string => `${text}`.slice(0, length).toWellFormed();

export const sourceOf = (value: unknown): string =>
  typeof value === 'function' ? functionText.call(value) : '';

/** A page's getters and proxies may throw, which must cost neither the page nor the rest of the record. */
export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
