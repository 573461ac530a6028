// Work that the page has put off until later: timers and asynchronous operations.

import { type Call, cause, enter, own } from './cause.ts';
import { type Callable, intercept, now, startTimer, stopTimer } from './natives.ts';

export interface Timer {
  due: number;
  /** Timers of one kind and delay share a rhythm. */
  readonly rhythm: string;
  readonly delay: number;
  readonly callback: Callable;
  /** Set for a timeout or an animation frame that a call started. */
  readonly owner: Call | undefined;
}

export const timers = new Map<string, Timer>();
/** How often each rhythm has fired since the tools last changed. */
export const beats = new Map<string, number>();
const MOST_RHYTHMS = 1000;

let operations = 0;
/** Those that calls have made. */
let requests = 0;
let hasWorker = false;
let waiters: (() => void)[] = [];

/** To one who is `patient`, a worker is never done. */
export function hasOperations(patient: boolean): boolean {
  return operations > 0 || (patient && hasWorker);
}

export function signalProgress(): void {
  if (waiters.length === 0) return;
  const woken = waiters;
  waiters = [];
  for (const wake of woken) wake();
}

/** Resolves when some work ends, or at `deadline`. */
export function progress(deadline: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = startTimer(signalProgress, deadline - now() + 1);
    waiters.push(() => {
      stopTimer(timer);
      resolve();
    });
  });
}

/** Waits for the requests that calls have made, which the browser may not have reported yet. */
export async function finishRequests(budgetMs: number): Promise<void> {
  const deadline = now() + budgetMs;
  while (requests > 0 && now() < deadline) await progress(deadline);
}

/** Counts an operation until the returned function is called. The host follows requests itself. */
export function begin(kind: 'local' | 'request'): () => void {
  const owner = cause();
  const count = (step: number): void => {
    if (kind === 'local') operations += step;
    else requests += step;
    if (owner) owner.operations += step;
  };
  count(1);
  return () => {
    count(-1);
    if (owner) enter(owner);
    signalProgress();
  };
}

function watchTimers(start: string, stop: string, pool: string): void {
  const repeats = start === 'setInterval';
  intercept(window, start, (proceed, _self, args) => {
    const [callback, given] = args;
    if (typeof callback !== 'function') return proceed();
    const delay = pool === 'timer' ? Math.max(0, Number(given) || 0) : 0;
    const caller = cause();
    const timer: Timer = {
      due: now() + delay,
      rhythm: `${pool}${delay}`,
      delay,
      callback: callback as Callable,
      owner: start === 'setTimeout' || pool === 'frame' ? caller : undefined,
    };
    args[0] = function (this: unknown, ...values: unknown[]): unknown {
      if (repeats) timer.due = now() + delay;
      else timers.delete(key);
      if (beats.size < MOST_RHYTHMS) beats.set(timer.rhythm, (beats.get(timer.rhythm) ?? 0) + 1);
      if (caller) enter(caller);
      signalProgress();
      return Reflect.apply(callback, this, values);
    };
    const id = proceed();
    const key = `${pool}${id}`;
    timers.set(key, timer);
    return id;
  });
  intercept(window, stop, (proceed, _self, [id]) => {
    if (timers.delete(`${pool}${Number(id)}`)) signalProgress();
    return proceed();
  });
}

const sending = new Map<XMLHttpRequest, Call>();
const isLost = ({ status, readyState, DONE }: XMLHttpRequest): boolean => readyState === DONE && status === 0;

function onLoadEnd(this: XMLHttpRequest): void {
  const owner = sending.get(this);
  if (owner && isLost(this)) owner.lostRequest = true;
  sending.delete(this);
}

/** A tool hears of a failed XMLHttpRequest, and may end, before `loadend`. */
export const hasLostRequest = (call: Call): boolean =>
  call.lostRequest || [...sending].some(([request, owner]) => owner === call && isLost(request));

/** Marks the running call if `transfer` fails. */
function noteLoss(transfer: unknown): Promise<unknown> {
  const owner = cause();
  if (!owner) return transfer as Promise<unknown>;
  return (transfer as Promise<unknown>).catch((error) => {
    owner.lostRequest = true;
    throw error;
  });
}

function watchPromises(holder: object | undefined, names: string[]): void {
  for (const name of names) {
    intercept(holder, name, (proceed) => (proceed() as Promise<unknown>).finally(begin('local')));
  }
}

function watchUntil(target: EventTarget, endings: string[], kind: 'local' | 'request'): void {
  const owner = cause();
  if (owner) own(target, owner);
  const end = begin(kind);
  const finish = (): void => {
    for (const ending of endings) target.removeEventListener(ending, finish);
    end();
  };
  for (const ending of endings) target.addEventListener(ending, finish);
}

export function watchWork(): void {
  watchTimers('setTimeout', 'clearTimeout', 'timer');
  watchTimers('setInterval', 'clearInterval', 'timer');
  watchTimers('requestAnimationFrame', 'cancelAnimationFrame', 'frame');
  watchTimers('requestIdleCallback', 'cancelIdleCallback', 'idle');

  // A body that is read piece by piece is a stream, and is left out on purpose.
  for (const name of ['json', 'text', 'arrayBuffer', 'blob', 'bytes']) {
    intercept(Response.prototype, name, (proceed) => noteLoss(proceed()).finally(begin('local')));
  }
  watchPromises(globalThis.WebAssembly, [
    'compile',
    'compileStreaming',
    'instantiate',
    'instantiateStreaming',
  ]);
  watchPromises(globalThis.SubtleCrypto?.prototype, [
    'digest',
    'importKey',
    'generateKey',
    'sign',
    'decrypt',
  ]);
  watchPromises(globalThis.CacheStorage?.prototype, ['open', 'match']);

  intercept(window, 'fetch', (proceed) =>
    cause() ? noteLoss(proceed()).finally(begin('request')) : proceed(),
  );
  intercept(XMLHttpRequest.prototype, 'send', (proceed, request) => {
    const result = proceed();
    const owner = cause();
    if (!owner || request.readyState === request.DONE) return result;
    watchUntil(request, ['loadend'], 'request');
    sending.set(request, owner);
    request.addEventListener('loadend', onLoadEnd);
    return result;
  });
  for (const [holder, name, endings] of [
    [IDBFactory.prototype, 'open', ['success', 'error', 'blocked']],
    [IDBDatabase.prototype, 'transaction', ['complete', 'abort']],
  ] as const) {
    intercept(holder, name, (proceed) => {
      const target = proceed() as EventTarget;
      watchUntil(target, [...endings], 'local');
      return target;
    });
  }
  globalThis.Worker &&= new Proxy(Worker, {
    construct(target, args, newTarget): object {
      hasWorker = true;
      return Reflect.construct(target, args, newTarget);
    },
  });
  // React and others queue their rendering through a message channel.
  intercept(MessagePort.prototype, 'postMessage', (proceed) => {
    const call = cause();
    if (call) call.queuedTask = true;
    return proceed();
  });
}
