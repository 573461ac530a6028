// The bridge runs before the page's scripts, so what is captured here is still the browser's own.

export const { parse, stringify } = JSON;
export const isFirefox = navigator.userAgent.includes('Firefox/');
export const now = performance.now.bind(performance);
export const startTimer = window.setTimeout.bind(window);
export const stopTimer = window.clearTimeout.bind(window);
const matchesMedia = window.matchMedia.bind(window);
const postTask = (globalThis.scheduler as Scheduler | undefined)?.postTask.bind(scheduler);

/** JSON of the bridge's own data, which a `toJSON` that the page has put on every array must not change. */
export const encodeOwn = (data: unknown): string =>
  stringify(data, function (this: Record<string, unknown>, key) {
    return this[key];
  });

const { toString: functionText } = Function.prototype;

export const sourceOf = (value: unknown): string =>
  typeof value === 'function' ? functionText.call(value) : '';

/** The running code's stack, to `depth` frames. */
export function stackText(depth: number): string {
  const settings = Error as { stackTraceLimit?: number };
  const { stackTraceLimit } = settings;
  Reflect.set(settings, 'stackTraceLimit', depth);
  const { stack } = new Error();
  Reflect.set(settings, 'stackTraceLimit', stackTraceLimit);
  return `${stack}`;
}

/** A page's getters and proxies may throw, which must cost neither the page nor the work in hand. */
export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const anySignal = AbortSignal.any.bind(AbortSignal);

/** A signal that follows `value`, if that is one, from any realm. No listener on the original can silence it. */
export const copyOfSignal = (value: unknown): AbortSignal | undefined =>
  attempt(() => anySignal([value as AbortSignal]));

export type Callable = (...args: unknown[]) => unknown;
type Interceptor<Self> = (proceed: () => unknown, self: Self, args: unknown[]) => unknown;

/** Puts `around` in front of a built-in method. Changes that it makes to `args` reach the method. */
export function intercept<Self extends object>(
  holder: Self | undefined,
  name: string,
  around: Interceptor<Self>,
): void {
  const methods = holder as Record<string, Callable> | undefined;
  const method = methods?.[name];
  if (!methods || typeof method !== 'function') return;
  const { apply } = Reflect;
  methods[name] = new Proxy(method, {
    apply: (target, self, args) => around(() => apply(target, self, args), self, args),
  });
}

/** A page that never runs out of tasks would starve a background task for good. */
const LONGEST_TURN_MS = 100;

/** Resolves once the tasks that are ready to run have run, such as a framework's queued render. */
export function turn(): Promise<void> {
  // In a sandbox without scripts no callback ever runs.
  if (matchesMedia('(scripting: none)').matches) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = startTimer(resolve, postTask ? LONGEST_TURN_MS : 0);
    const finish = (): void => {
      stopTimer(timer);
      resolve();
    };
    postTask?.(finish, { priority: 'background' });
  });
}
