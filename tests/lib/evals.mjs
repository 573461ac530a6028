// Writing suites and tools files for `eval`.
import fs from 'node:fs';
import path from 'node:path';

export const said = (content, role = 'user') => ({ role, type: 'message', content });
export const call = (functionName, input, more) => ({ functionName, arguments: input, ...more });
/** A case, which takes its name from the prompt. */
export const asks = (prompt, ...expectedCall) => ({ messages: [said(prompt)], expectedCall });

export const TOOLS = [
  {
    name: 'find',
    description: 'Finds a thing.',
    inputSchema: { type: 'object', properties: { q: { type: 'string' } } },
  },
];

/** Writes a suite and a tools file in the user's folder, and gives the start of the command for them. */
export function files(me, cases, tools = TOOLS) {
  fs.writeFileSync(path.join(me.dir, 'suite.json'), JSON.stringify(cases));
  fs.writeFileSync(path.join(me.dir, 'tools.json'), JSON.stringify({ tools }));
  return ['eval', 'tools.json', 'suite.json'];
}

export const read = (me, name) => fs.readFileSync(path.join(me.dir, name), 'utf8');

/** A script that gives each prompt's answers in turn, and then says that it is done. */
export const follows =
  (answers) =>
  ({ prompt, step }) => {
    const answer = answers[prompt]?.[step];
    return Array.isArray(answer) ? { calls: answer } : answer;
  };

/** Each case's first trial, by the case's name. */
export const trials = (report) =>
  Object.fromEntries(report.cases.map(({ name, trials }) => [name, trials[0]]));
export const grades = (report) => report.cases.map(({ trials }) => trials[0]?.grade);
