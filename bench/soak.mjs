// The long form of the suite's soak. Usage: TOOLPAGE_BIN=target/release/toolpage node bench/soak.mjs [--seed N]
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseArgs } from 'node:util';
import { soak } from '../tests/lib/soak.mjs';

const { values: flags } = parseArgs({
  options: {
    calls: { type: 'string', default: '20000' },
    pages: { type: 'string', default: '20' },
    seed: { type: 'string', default: '1' },
  },
});

test(`${flags.calls} calls over ${flags.pages} pages, seed ${flags.seed}`, async (t) => {
  const [calls, pages, seed] = [flags.calls, flags.pages, flags.seed].map(Number);
  const { tally, kills, memory } = await soak(t, { calls, pages, seed, lanes: 32, killEvery: 500 });
  console.log({ tally, kills, 'heap at each tenth (MiB)': memory.map((mib) => mib.toFixed(1)).join(' ') });
  assert.ok(memory.at(-1) < memory[2] + 1, 'the host has grown');
});
