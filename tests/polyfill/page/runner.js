// Runs every case in turn, and posts the results to the test.
import '../cases/registration.js';
import '../cases/calls.js';
import '../cases/frames.js';
import '../cases/origins.js';
import '../cases/form-tools.js';
import '../cases/form-calls.js';
import '../cases/pages.js';
import { cases, cleanUp, context, isNative } from './kit.js';
import { survey } from './survey.js';

/** Only there to name the case that hangs. */
const WATCHDOG_MS = 30_000;

async function attempt(run) {
  const hung = Promise.withResolvers();
  const timer = setTimeout(hung.reject, WATCHDOG_MS, new Error('never finished'));
  try {
    return { value: await Promise.race([run(), hung.promise]) };
  } catch (error) {
    return { failure: `${error?.name}: ${error?.message}` };
  } finally {
    clearTimeout(timer);
    cleanUp();
    await context.getTools();
  }
}

const results = {};
for (const { name, run } of cases) results[name] = (await attempt(run)).failure ?? null;

const body = JSON.stringify({ isNative, results, survey: await attempt(survey) });
await fetch('/signal/results', { method: 'POST', body });
