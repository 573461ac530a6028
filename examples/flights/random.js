/**
 * Returns a function that draws integers in [0, limit), in the same order for the same seed.
 * @param {string} seed
 * @returns {(limit: number) => number}
 */
export function seeded(seed) {
  let state = 0x811c9dc5;
  for (let i = 0; i < seed.length; i++) state = Math.imul(state ^ seed.charCodeAt(i), 0x01000193);
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    // Scaling uses the high bits; the low bits of this generator repeat quickly.
    return Math.floor((state / 2 ** 32) * limit);
  };
}
