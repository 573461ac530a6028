// This document's tools. The browser decides what registers; the bridge keeps each `execute`, and
// learns of forms and of tools registered before it arrived from `getTools()`.

import { listenForClaims } from './claims.ts';
import { define } from './definition.ts';
import { recordProblem } from './diagnosis.ts';
import { findForms, keepFresh, mayChangeTools } from './form-elements.ts';
import { forgetHolders, hold, type RegisterOptions } from './holders.ts';
import { attempt, copyOfSignal, intercept, now, startTimer } from './natives.ts';
import { isReported, report, reportWholeNext } from './reports.ts';
import { contextOf, isPolyfilled, contextPrototype as prototype, sawEveryScript } from './runtime.ts';
import { beats, begin, signalProgress } from './work.ts';

export type Entry =
  | { definition: string; execute: ToolRegistration['execute'] }
  | { definition: string; listed: ListedTool; form: HTMLFormElement | undefined; isForm: boolean };

/** The least time between reports that nobody is waiting for. */
const REPORT_GAP_MS = 50;

const registerTool = prototype?.registerTool;
const getTools = prototype?.getTools;
export const executeTool = prototype?.executeTool;

const scripted = new Map<string, Entry>();
let browserOwned = new Map<string, Entry>();
const registering = new Map<Promise<unknown>, string>();
/** Names registered or removed while `getTools()` was under way, whose place in its answer means nothing. */
let touched: Set<string> | undefined;

let context: ModelContext | undefined;
let dirty = true;
let scheduled = false;
let syncing: Promise<void> | undefined;
let lastSync = Number.NEGATIVE_INFINITY;
let lastChange = 0;

export const isDirty = (): boolean => dirty || syncing !== undefined;
export const changedAt = (): number => lastChange;

function markDirty(name?: string): void {
  dirty = true;
  if (name !== undefined) touched?.add(name);
  if (scheduled) return;
  scheduled = true;
  const run = (): void => {
    scheduled = false;
    if (dirty) sync();
  };
  startTimer(run, Math.max(0, lastSync + REPORT_GAP_MS - now()));
}

/** A frame or popup keeps its window, and so this bridge, when its first blank document is replaced. */
export function followDocument(isInUse = false): void {
  // Chromium 156 crashes if that window has asked for the blank document's context, so only the page may do that.
  if (document.URL === 'about:blank' && !isInUse && !document.querySelector('form[toolname]')) return;
  if (contextOf(document) === context) return;
  context = contextOf(document);
  context?.addEventListener('toolchange', () => markDirty());
  listenForClaims();
  formChanges?.disconnect();
  formChanges = undefined;
  forgetHolders();
  scripted.clear();
  browserOwned.clear();
  reportAfresh();
}

let formChanges: MutationObserver | undefined;

/** The browser tells of a changed form or frame a moment later, which is too late for the reply of the call that changed it. */
export function watchFormChanges(isWanted: () => boolean): void {
  if (formChanges) return;
  formChanges = new MutationObserver((records, observer) => {
    if (!isWanted()) {
      observer.disconnect();
      formChanges = undefined;
    } else if (!dirty && records.some(mayChangeTools)) markDirty();
  });
  formChanges.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** Stopping an endless loop also drops the microtasks that were queued, and with them the end of a sync. */
export function recover(): void {
  syncing = undefined;
  markDirty();
}

export function reportAfresh(): void {
  reportWholeNext();
  markDirty();
}

async function scan(): Promise<void> {
  touched = new Set(registering.values());
  const all = (context && (await getTools?.call(context).catch(() => undefined))) ?? [];
  const ours = all.filter((tool) => (tool.source ?? tool.window) === window);
  const others = ours.filter(
    ({ name }) => !scripted.has(name) && (!touched?.has(name) || browserOwned.has(name)),
  );
  touched = undefined;
  const forms = findForms(others.map(({ name }) => name));
  if (!isPolyfilled) keepFresh(forms.values());
  browserOwned = new Map();
  for (const listed of others) {
    const form = forms.get(listed.name);
    // No script can find a form in a closed shadow root that the parser made.
    const isForm = form !== undefined || sawEveryScript;
    browserOwned.set(listed.name, { definition: define(listed, isForm, form), listed, form, isForm });
  }
}

async function syncOnce(): Promise<void> {
  try {
    await Promise.allSettled(registering.keys());
    dirty = false;
    await scan();
    if (!report(new Map([...browserOwned, ...scripted]), new Set(registering.values()))) return;
    lastChange = now();
    beats.clear();
    signalProgress();
  } finally {
    lastSync = now();
    syncing = undefined;
  }
}

/** Resolves when the host has been told of every change made so far. */
export async function sync(): Promise<void> {
  followDocument();
  await syncing;
  syncing ??= syncOnce();
  await syncing;
}

/** The tool, if its definition is still the one that the host knows as `revision`. */
export function find(name: string, revision: number): Entry | undefined {
  const entry = scripted.get(name) ?? browserOwned.get(name);
  return isReported(name, revision, entry?.definition) ? entry : undefined;
}

function track(
  registration: Promise<void>,
  tool: ToolRegistration,
  signal: AbortSignal | undefined,
): Promise<void> {
  const name = `${tool.name}`;
  const entry = { definition: define(tool, false), execute: tool.execute };
  const remove = (): void => {
    if (scripted.get(name) === entry) scripted.delete(name);
    markDirty(name);
  };
  const accept = (): void => {
    registering.delete(registration);
    markDirty(name);
    if (signal?.aborted) return;
    scripted.set(name, entry);
    signal?.addEventListener('abort', remove, { once: true });
  };
  const refuse = (error: unknown): never => {
    registering.delete(registration);
    markDirty();
    if (!signal?.aborted) recordProblem(`the browser refused the tool ${name}`, error);
    throw error;
  };
  registering.set(registration, name);
  markDirty(name);
  return registration.then(accept, refuse);
}

export function currentContext(): ModelContext | undefined {
  followDocument(true);
  return context;
}

/** Registers a tool for `place`, which is the context itself or some other way into it. */
export function registerFrom(
  place: object,
  tool: ToolRegistration,
  options?: RegisterOptions,
): Promise<void> {
  const own = currentContext();
  return hold(`${tool.name}`, place, options?.signal, (signal) => {
    const registration = registerTool?.call(own, tool, {
      exposedTo: options?.exposedTo,
      signal,
    }) as Promise<void>;
    try {
      return track(registration, tool, signal);
    } catch (error) {
      recordProblem('a tool could not be read', error);
      return registration;
    }
  });
}

/** Whether Web IDL can convert what the bridge reads. If not, the browser is left to refuse it. */
const isWellFormed = (tool: ToolRegistration, options?: RegisterOptions): boolean =>
  attempt(() => `${tool.name}`) !== undefined &&
  (options === undefined || typeof options === 'object') &&
  (options?.signal === undefined || copyOfSignal(options.signal) !== undefined);

export function watchRegistry(): void {
  if (!prototype) return;
  followDocument();
  intercept(prototype, 'registerTool', (proceed, self, args) => {
    const [tool, options] = args as [ToolRegistration | undefined, RegisterOptions | undefined];
    return self === currentContext() && tool && isWellFormed(tool, options)
      ? registerFrom(self, tool, options)
      : proceed();
  });
  prototype.waitForToolsUntil ??= function waitForToolsUntil(): void {};
  intercept(prototype, 'waitForToolsUntil', (proceed, _self, [promise]) => {
    proceed();
    const end = begin('local');
    Promise.resolve(promise).then(end, end);
  });
}
