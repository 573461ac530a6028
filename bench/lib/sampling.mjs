// Repeating a step, and summing up its times.

export function quantile(values, q) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * q;
  return sorted[Math.floor(at)] + (sorted[Math.ceil(at)] - sorted[Math.floor(at)]) * (at % 1);
}

export const median = (values) => quantile(values, 0.5);

/** Three significant digits, or the whole number if that is longer. */
export const rounded = (figure) => (figure >= 100 ? Math.round(figure) : Number(figure.toPrecision(3)));

export async function timed(step) {
  const began = performance.now();
  const output = await step();
  return { ms: performance.now() - began, output };
}

/** Times up to `count` calls of `step` on `lanes` parallel lanes, and starts none after `budgetMs`. */
export async function sample(step, { count, budgetMs, lanes = 1 }) {
  const times = [];
  const began = performance.now();
  let started = 0;
  const lane = async () => {
    while (started++ < count && performance.now() - began < budgetMs) times.push((await timed(step)).ms);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  return { times, perSecond: times.length / ((performance.now() - began) / 1000) };
}

/** The median of the times that `step` reports: at least 3 of them, and up to 300 within `budgetMs`. */
export async function typical(step, budgetMs) {
  const times = [];
  const end = performance.now() + budgetMs;
  while (times.length < 3 || (times.length < 300 && performance.now() < end))
    times.push(await step(times.length));
  return median(times);
}
