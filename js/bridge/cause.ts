// Which call, if any, set the running script in motion. JavaScript has no async context, so the
// answer is handed on wherever work leaves one task for another.

import { isFirefox, stackText } from './natives.ts';

export interface Call {
  readonly id: number;
  readonly name: string;
  readonly controller: AbortController;
  /** It queued a task, which may still change the tools or the address. */
  queuedTask: boolean;
  /** The last event that it caused whose default action is to navigate. */
  submission?: Event;
  /** Its requests and other asynchronous operations that have not ended. */
  operations: number;
  /** One of its requests ended without a whole answer. */
  lostRequest?: boolean;
  /** The address at which it did something that the browser turns into a navigation a moment later. */
  leaves?: string;
}

/** How many `await`s in a row still belong to the call. Counting microtasks keeps it from leaking into the next task. */
const MICROTASKS = 24;
const DEEPEST_STACK = 100;
const FRAME_NAME = /\btoolpageCall\d+\b/;

const owners = new WeakMap<object, Call>();
/** The calls whose tools have not returned, by the name of their awaiter. */
const awaited = new Map<string, Call>();
let ambient: Call | undefined;
let entries = 0;

/** Gives the rest of this task to `call`. Resolves when its microtasks have run. */
export async function enter(call: Call): Promise<void> {
  ambient = call;
  const entry = ++entries;
  for (let left = MICROTASKS; left > 0 && entry === entries; left--) await undefined;
  if (entry === entries) ambient = undefined;
}

/** Gives `call` the listeners of an event, or of every event at a target. */
export function own(eventOrTarget: Event | EventTarget, call: Call): void {
  owners.set(eventOrTarget, call);
}

type Awaiter = (run: () => unknown, done: () => void) => Promise<unknown>;
const idle: Awaiter[] = [];
let slots = 0;
/** Firefox's stacks show who started a function, so a name lives on in whatever its call left running. */
const canReuse = !isFirefox;

function awaiterFor(slot: number): Awaiter {
  const name = `toolpageCall${slot}`;
  const named: Record<string, Awaiter> = {
    async [name](run, done) {
      try {
        return await run();
      } finally {
        done();
      }
    },
  };
  return named[name] as Awaiter;
}

/** Awaits a tool in a function that only its call uses. That name then shows in the stack of whatever the tool awaits. */
export function awaitAs(call: Call, run: () => unknown): Promise<unknown> {
  const awaiter = idle.pop() ?? awaiterFor(slots++);
  awaited.set(awaiter.name, call);
  // A cancelled tool may still be running, so its awaiter is not used again.
  return awaiter(run, () => awaited.delete(awaiter.name) && canReuse && idle.push(awaiter));
}

export function forget(call: Call): void {
  for (const [name, owner] of awaited) if (owner === call) awaited.delete(name);
  if (ambient === call) ambient = undefined;
}

const fromStack = (): Call | undefined => awaited.get(FRAME_NAME.exec(stackText(DEEPEST_STACK))?.[0] ?? '');

export function cause(): Call | undefined {
  if (ambient) return ambient;
  const { event } = window;
  const owner = event && (owners.get(event) ?? owners.get(event.target as EventTarget));
  return owner || (awaited.size > 0 ? fromStack() : undefined);
}
