import assert from 'node:assert/strict';
import { test } from 'node:test';
import { soak } from '../lib/soak.mjs';

test('under navigation, cancellation and crashes, every call has one true outcome', async (t) => {
  const { tally, kills } = await soak(t, { calls: 1200, pages: 4, lanes: 8, killEvery: 400, seed: 1 });
  for (const outcome of ['done', 'failed', 'invalid', 'cancelled']) assert.ok(tally[outcome] > 0, outcome);
  assert.equal(kills, 3);
});
