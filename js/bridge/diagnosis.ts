// Why a document may have no tools.

import { encodeOwn } from './natives.ts';
import { messageOf } from './reply.ts';
import { contextPrototype, hasLatePolyfill } from './runtime.ts';

const MOST_PROBLEMS = 3;
const LONGEST_PROBLEM = 300;
const problems: string[] = [];

export function recordProblem(what: string, error: unknown): void {
  if (problems.length < MOST_PROBLEMS)
    problems.push(`${what}: ${messageOf(error)}`.slice(0, LONGEST_PROBLEM));
}

function onError(event: Event): void {
  if (event instanceof ErrorEvent) recordProblem('a script failed', event.message);
  else if (event.target instanceof HTMLScriptElement)
    recordProblem('a script did not load', event.target.src);
}

export function watchErrors(): void {
  addEventListener('error', onError, true);
}

export function diagnose(): string {
  const incomplete = document.querySelector('form[toolname]:not([tooldescription])');
  return encodeOwn({
    secure: isSecureContext,
    api: contextPrototype !== undefined && !hasLatePolyfill(),
    problems: incomplete ? [...problems, 'a form has toolname but no tooldescription'] : problems,
  });
}
