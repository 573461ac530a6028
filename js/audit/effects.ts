// What tools do while they are probed, beside the requests that the browser reports.

import { attempt, type Callable, encodeOwn, intercept, now, turn } from '../bridge/natives.ts';
import { MOST_ITEMS, short } from './bounds.ts';
import { holdSockets } from './sockets.ts';
import { awaitTimers, until, wake } from './timers.ts';

/** Nothing says when a worker or a frame has acted on a message. */
const WORKER_MS = 250;

const running = new Map<string, number>();
let since: number | undefined;
let before = new Map<string, string>();
const stored = new Set<string>();
const sockets = new Set<string>();
let hasPosted = false;

/** A stand-in for `tool` whose runs can be seen to start and stop. */
export function followRuns(tool: ToolRegistration | undefined): object | undefined {
  if (typeof tool?.execute !== 'function') return tool;
  const { name } = tool;
  const run = tool.execute as Callable;
  const count = (step: number): void => {
    running.set(name, (running.get(name) ?? 0) + step);
    wake();
  };
  const execute = async (...args: unknown[]): Promise<unknown> => {
    count(1);
    try {
      return await Reflect.apply(run, tool, args);
    } finally {
      count(-1);
    }
  };
  return new Proxy({}, { get: (_target, key) => (key === 'execute' ? execute : Reflect.get(tool, key)) });
}

const isRunning = (name: string): boolean => (running.get(name) ?? 0) > 0;

/** A frame that has never run the tool knows nothing of it. */
export const started = async (budgetMs: number, name: string): Promise<string> =>
  encodeOwn(running.has(name) && (await until(budgetMs, () => isRunning(name))));

export const stopped = async (budgetMs: number, name: string): Promise<string> =>
  encodeOwn(await until(budgetMs, () => !isRunning(name)));

function snapshot(): Map<string, string> {
  const entries = (['localStorage', 'sessionStorage'] as const).flatMap((area) =>
    (attempt(() => Object.entries(window[area])) ?? []).map(
      ([key, value]) => [`${area} ${key}`, value] as const,
    ),
  );
  const cookies = (attempt(() => document.cookie) ?? '').split('; ').filter(Boolean);
  return new Map([
    ...entries,
    ...cookies.map((cookie) => [`cookie ${cookie.split('=')[0]}`, cookie] as const),
  ]);
}

export function watch(): string {
  [since, before, hasPosted] = [now(), snapshot(), false];
  stored.clear();
  sockets.clear();
  return '';
}

export async function effects(budgetMs: number): Promise<string> {
  if (since === undefined) return '{}';
  const start = since;
  await awaitTimers(budgetMs, ({ setAt }) => setAt >= start);
  if (hasPosted || window.length > 0) await until(WORKER_MS, () => false);
  await turn();
  const after = snapshot();
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => before.get(key) !== after.get(key),
  );
  const bounded = (all: Iterable<string>): string[] =>
    [...all].slice(0, MOST_ITEMS).map((each) => short(each));
  return encodeOwn({ stored: bounded([...changed, ...stored]), sockets: bounded(sockets) });
}

export function watchEffects(): void {
  for (const name of ['add', 'put', 'delete', 'clear']) {
    intercept(IDBObjectStore.prototype, name, (proceed, store) => {
      if (stored.size < MOST_ITEMS) stored.add(`IndexedDB ${store.name}`);
      return proceed();
    });
  }
  holdSockets((url) => {
    if (since !== undefined) sockets.add(url.split('?')[0] as string);
    return since !== undefined;
  });
  for (const kind of [globalThis.Worker, globalThis.ServiceWorker, MessagePort, BroadcastChannel]) {
    intercept(kind?.prototype, 'postMessage', (proceed) => {
      hasPosted = true;
      return proceed();
    });
  }
}
