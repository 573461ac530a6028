// Runs tools for the host, causing the events that a browser's own agent would.

import { awaitAs, type Call, enter, forget } from './cause.ts';
import { claimNavigation } from './claims.ts';
import { type FormCall, runForm } from './form-call.ts';
import { withNumbersAsText } from './form-values.ts';
import { isFirefox, now, parse, sourceOf, turn } from './natives.ts';
import { client } from './older-shapes.ts';
import { type Entry, executeTool, find, isDirty, sync, watchFormChanges } from './registry.ts';
import { deliver, encode, messageOf, type Reply, returned, threw, withBody } from './reply.ts';
import { contextOf } from './runtime.ts';
import { hasLostRequest, progress, type Timer, timers } from './work.ts';

interface Running extends Call {
  form?: FormCall;
  /** The bridge runs it, so the bridge also fires its events. */
  direct?: boolean;
  /** Set while the synchronous part of its tool runs, and called when that returns. */
  onYield?: (() => void) | undefined;
  /** With no value to go by, the call's requests are all that it has to show. */
  silent?: boolean;
  endedAt?: number;
  /** Held so that the promise of a tool that never resolves is not collected, which would end the wait for it. */
  result?: Promise<Reply>;
}

/** Tools put a navigation on a short timer so that their value gets out first. */
const SHORT_TIMER_MS = 150;
/** A longer timer is waited for only if its code looks as if it navigates. */
const NAVIGATING_TIMER_MS = 3000;
const NAVIGATES =
  /\blocation(\.href)?\s*=[^=]|\blocation\.(assign|replace|reload)\(|\bnavigate\w*\(|\.(requestS|s)ubmit\(/;
const FRAME_MS = 20;
const NAVIGATION_START_MS = 500;

const running = new Map<number, Running>();

const hasCalls = (): boolean => running.size > 0;

function retire(id: number): Running | undefined {
  const call = running.get(id);
  running.delete(id);
  return call;
}

function announce(type: string, Kind: typeof ToolActivatedEvent, toolName: string): void {
  if (Kind) contextOf(document)?.dispatchEvent(new Kind(type, { toolName }));
}

function isAwaited({ owner, due, callback, rhythm }: Timer, call: Running): boolean {
  if (owner !== call) return false;
  const after = due - (call.endedAt ?? 0);
  // The next frame or two may act on the call; a whole animation is not waited for, nor a frame that never comes.
  if (rhythm.startsWith('frame')) return after <= FRAME_MS && now() < due + NAVIGATION_START_MS;
  return after <= SHORT_TIMER_MS || (after <= NAVIGATING_TIMER_MS && NAVIGATES.test(sourceOf(callback)));
}

function hasLooseEnds(call: Running): boolean {
  if (call.silent && call.operations > 0) return true;
  if (call.leaves === location.href && now() < (call.endedAt ?? 0) + NAVIGATION_START_MS) return true;
  for (const timer of timers.values()) if (isAwaited(timer, call)) return true;
  return false;
}

async function conclude(call: Running, reply: Reply): Promise<string> {
  if (reply.end === 'filled') return encode(reply);
  await enter(call);
  call.endedAt = now();
  call.silent = reply.end === 'nothing';
  if (call.submission?.defaultPrevented === false) call.leaves ??= location.href;
  const ran = !['stale', 'rejected', 'void'].includes(reply.end);
  if (reply.end === 'threw' && hasLostRequest(call)) return encode({ ...reply, end: 'severed' }, true);
  const lingers =
    ran &&
    (call.form !== undefined ||
      call.submission !== undefined ||
      call.queuedTask ||
      isDirty() ||
      hasLooseEnds(call));
  if (!lingers) retire(call.id);
  return deliver(call.id, reply, lingers);
}

/** Most tools never ask for the signal, and then none is made for scripts to see. */
const optionsOf = ({ controller }: Call): { signal: AbortSignal } => ({
  // @ts-expect-error: inherited, so that the options' own members are those of today's draft
  __proto__: client,
  get signal(): AbortSignal {
    return controller.signal;
  },
});

async function execute(call: Running, entry: Entry, input: object, revision: number): Promise<Reply> {
  enter(call);
  if ('execute' in entry) {
    const { execute: run } = entry;
    call.direct = true;
    call.onYield = () => {};
    const result = awaitAs(call, () => run(input, optionsOf(call)));
    call.onYield();
    call.onYield = undefined;
    announce('toolactivated', globalThis.ToolActivatedEvent, call.name);
    return result.then(returned, threw);
  }
  if (!entry.form) {
    if (entry.isForm) claimNavigation(call);
    const text = executeTool?.call(
      contextOf(document),
      entry.listed,
      entry.isForm ? withNumbersAsText(input) : input,
      optionsOf(call),
    );
    return Promise.resolve(text).then(
      (value) => (value ? withBody('text', value.toWellFormed()) : returned(null)),
      (error) =>
        error?.name === 'NotSupportedError' ? { end: 'rejected', message: messageOf(error) } : threw(error),
    );
  }
  const form = runForm(call, entry.form, entry.listed, withNumbersAsText(input));
  call.form = form;
  const early = await Promise.race([form.ended, form.filled]);
  if (early) return early;
  // Filling may have changed the form's own schema, and then the browser has dropped the call.
  await turn();
  await sync();
  return Promise.race([
    form.ended,
    turn().then(() => (find(call.name, revision) ? form.offer() : form.ended)),
  ]);
}

export async function call(id: number, name: string, revision: number, input: string): Promise<string> {
  const controller = new AbortController();
  const current: Running = {
    id,
    name,
    controller,
    queuedTask: false,
    operations: 0,
  };
  running.set(id, current);
  watchFormChanges(hasCalls);
  let entry = find(name, revision);
  if (!entry || !('execute' in entry)) {
    await turn();
    await sync();
    entry = find(name, revision);
  }
  if (!entry || !running.has(id)) return conclude(current, { end: 'stale' });
  current.result = execute(current, entry, parse(input), revision);
  return conclude(current, await current.result);
}

/** Waits for the end of a form call that was left filled. */
export async function resume(id: number): Promise<string> {
  const current = running.get(id);
  if (!current?.form) return encode({ end: 'void', message: 'it is no longer waiting' });
  return conclude(current, await current.form.ended);
}

export function submit(id: number): void {
  running.get(id)?.form?.submit();
}

/** The host takes an answer to mean that the tool no longer holds the page. */
export async function abort(id: number): Promise<void> {
  const current = retire(id);
  if (!current || current.endedAt !== undefined) return;
  forget(current);
  current.controller.abort();
  if (current.direct) announce('toolcancel', globalThis.ToolCancelEvent, current.name);
  // Firefox runs this in the middle of a tool that waits for a synchronous request. Elsewhere, a tool that has
  // not yielded by now was stopped, and never will.
  if (current.onYield && isFirefox) await new Promise<void>((onYield) => Object.assign(current, { onYield }));
}

/** Waits for what a finished call left behind, so that its reply can report the effects. */
export async function aftermath(id: number, budgetMs: number): Promise<void> {
  const current = retire(id);
  const deadline = now() + budgetMs;
  await turn();
  while (current && hasLooseEnds(current) && now() < deadline) {
    await progress(Math.min(deadline, now() + NAVIGATION_START_MS));
    await turn();
  }
  await sync();
}
