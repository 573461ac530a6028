// Which call, if any, set the running script in motion. JavaScript has no async context, so the
// answer is handed on wherever work leaves one task for another.

export interface Call {
  readonly id: number;
  readonly name: string;
  readonly controller: AbortController;
  /** It queued a task, which may still change the tools or the address. */
  queuedTask: boolean;
  /** Its requests and other asynchronous operations that have not ended. */
  operations: number;
  /** It moved through the history, which the browser acts on a moment later. */
  traversed: boolean;
}

/** How many `await`s in a row still belong to the call. Counting microtasks keeps it from leaking into the next task. */
const MICROTASKS = 48;

const owners = new WeakMap<object, Call>();
let ambient: Call | undefined;
let remaining = 0;
let fading: Promise<void> | undefined;

async function fade(): Promise<void> {
  while (remaining-- > 0) await undefined;
  ambient = undefined;
  fading = undefined;
}

/** Gives the rest of this task to `call`. Resolves when its microtasks have run. */
export function enter(call: Call): Promise<void> {
  ambient = call;
  remaining = MICROTASKS;
  fading ??= fade();
  return fading;
}

/** Gives `call` the listeners of an event, or of every event at a target. */
export function own(eventOrTarget: Event | EventTarget, call: Call): void {
  owners.set(eventOrTarget, call);
}

export function cause(): Call | undefined {
  if (ambient) return ambient;
  const { event } = window;
  return event && (owners.get(event) ?? owners.get(event.target as EventTarget));
}
