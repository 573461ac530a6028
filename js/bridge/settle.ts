// Decides when this document has stopped working towards more tools.

import { now, turn } from './natives.ts';
import { changedAt, isDirty, sync } from './registry.ts';
import { beats, hasOperations, progress, type Timer, timers } from './work.ts';

/** A timer due this soon after the last change is likely to be the next step of the set-up. */
const HORIZON_MS = 300;

/** A rhythm that has fired without the tools changing is a poll or an animation. Mere yields get more tries. */
function isHeartbeat({ rhythm, delay }: Timer): boolean {
  return (beats.get(rhythm) ?? 0) >= (delay <= 20 ? 4 : 1);
}

function hasTimer(before: number, counts: (timer: Timer) => boolean): boolean {
  if (now() > before + HORIZON_MS) return false; // an overdue animation frame may never come
  for (const timer of timers.values()) if (timer.due <= before && counts(timer)) return true;
  return false;
}

/** When `patient`, a tool is known to be missing, so any timer that fires within the budget counts. */
export async function settle(budgetMs: number, patient: boolean): Promise<void> {
  const start = now();
  const deadline = start + budgetMs;
  do {
    await turn();
    await sync();
    const horizon = patient ? deadline : Math.max(start, changedAt()) + HORIZON_MS;
    if (hasOperations(patient)) await progress(deadline);
    else if (hasTimer(horizon, (timer) => patient || !isHeartbeat(timer)))
      await progress(horizon + HORIZON_MS);
    else if (!isDirty()) return;
  } while (now() < deadline);
}
