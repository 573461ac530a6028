// Suites for `toolpage test`, written where a user works.
import fs from 'node:fs';
import path from 'node:path';

export { call, read } from './evals.mjs';

/** `cases` maps each name to its expected calls, or to the rest of the case. Returns the file's name. */
export function suite(me, cases, file = 'evals.json') {
  const whole = ([name, rest]) => ({ name, ...(Array.isArray(rest) ? { expectedCall: rest } : rest) });
  const lines = Object.entries(cases).map((entry) => JSON.stringify(whole(entry)));
  fs.writeFileSync(path.join(me.dir, file), `[\n${lines.join(',\n')}\n]`);
  return file;
}

export const casesOf = (report) =>
  Object.fromEntries(report.suites.flatMap(({ cases }) => cases).map((each) => [each.name, each]));
