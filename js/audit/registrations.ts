// Each call of `registerTool`: where it came from, what it was given, and what the browser said.

import { attempt, intercept, now, parse } from '../bridge/natives.ts';
import { MOST_ITEMS, short } from './bounds.ts';
import { followRuns } from './effects.ts';
import { globalNames } from './globals.ts';
import { mistakesOptionsForSignal } from './signature.ts';
import { callers, type Place } from './stack.ts';

interface Registration {
  name: string;
  stack: Place[];
  members: string[];
  options: string[];
  hints: [name: string, type: string][];
  exposedTo: string[];
  mistakesSignal: boolean;
  refusal?: { kind: string; message: string };
  /** Since the document's load event. */
  lateMs: number;
  /** How often the name had been registered before. */
  repeats: number;
}

const MOST_TOOLS = 1000;
const MOST_MEMBERS = 30;

const accepted = new Map<string, Registration>();
const refused: Registration[] = [];
const shapes: { shape: string; stack: Place[] }[] = [];
const listeners: typeof shapes = [];
/** The page's own objects, by name. The bridge passes on a tidied copy of one that came by an older way. */
const given = new Map<string, ToolRegistration>();
let entering: (ToolRegistration | undefined)[] = [];
let enteringOptions: unknown;
let hasAskedToWait = false;

const sinceLoad = (): number => {
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return timing?.loadEventEnd ? Math.round(now() - timing.loadEventEnd) : 0;
};

function describe(
  tool: ToolRegistration | undefined,
  options: { exposedTo?: unknown[] } | undefined,
): Registration {
  const present = (object: unknown) =>
    Object.entries(object ?? {})
      .filter(([, value]) => value !== undefined)
      .slice(0, MOST_MEMBERS);
  return {
    name: short(tool?.name ?? '', 200),
    stack: callers(),
    members: present(tool).map(([name]) => short(name, 60)),
    options: present(enteringOptions).map(([name]) => short(name, 60)),
    hints: present(tool?.annotations).map(([name, value]) => [
      short(name, 60),
      typeof value === 'boolean' ? `${value}` : typeof value,
    ]),
    exposedTo: Array.isArray(options?.exposedTo)
      ? options.exposedTo.slice(0, MOST_MEMBERS).map((entry) => short(entry))
      : [],
    mistakesSignal: mistakesOptionsForSignal(tool?.execute),
    lateMs: sinceLoad(),
    repeats: 0,
  };
}

function record(
  result: Promise<void>,
  passed: ToolRegistration | undefined,
  options?: { signal?: AbortSignal; exposedTo?: unknown[] },
): void {
  const tool = entering.find((each) => each?.name === passed?.name) ?? passed;
  const registration = describe(tool, options);
  const { name } = registration;
  const accept = (): void => {
    const earlier = accepted.get(name);
    if (!earlier && accepted.size >= MOST_TOOLS) return;
    accepted.set(name, {
      ...registration,
      lateMs: (earlier ?? registration).lateMs,
      repeats: earlier ? earlier.repeats + 1 : 0,
    });
    if (tool) given.set(name, tool);
  };
  result.then(accept, (error?: Error) => {
    if (options?.signal?.aborted) accept();
    else if (refused.length < MOST_ITEMS)
      refused.push({
        ...registration,
        refusal: { kind: short(error?.name), message: short(error?.message) },
      });
  });
}

export function watchContext(): void {
  intercept(globalThis.ModelContext?.prototype, 'registerTool', (proceed, _self, args) => {
    const result = proceed() as Promise<void>;
    attempt(() => record(result, args[0] as ToolRegistration, args[1] as object));
    return result;
  });
}

function noteFirst(uses: typeof shapes, shape: string): void {
  if (uses.length >= MOST_MEMBERS || uses.some((known) => known.shape === shape)) return;
  const stack = callers();
  // With none of the page's calls in it, it is the bridge's own doing.
  if (stack.length > 0 || uses === shapes) uses.push({ shape, stack });
}

function enter(tools: (ToolRegistration | undefined)[], options: unknown, proceed: () => unknown): unknown {
  const [outer, outerOptions] = [entering, enteringOptions];
  [entering, enteringOptions] = [[...outer, ...tools], options];
  try {
    return proceed();
  } finally {
    [entering, enteringOptions] = [outer, outerOptions];
  }
}

export function watchEntrances(isProbing: boolean): void {
  const prototype = globalThis.ModelContext?.prototype;
  if (!prototype) return;
  const older = [navigator, window].map(
    (holder) => Reflect.get(holder, 'modelContext') as object | undefined,
  );
  for (const entrance of [prototype, ...older]) {
    intercept(entrance, 'registerTool', (proceed, _self, args) => {
      const tool = args[0] as ToolRegistration | undefined;
      if (isProbing) args[0] = attempt(() => followRuns(tool)) ?? tool;
      return enter([tool], args[1], proceed);
    });
    intercept(entrance, 'provideContext', (proceed, _self, [context]) => {
      const { tools } = (context ?? {}) as { tools?: unknown };
      return enter(Array.isArray(tools) ? tools : [], undefined, proceed);
    });
  }
  intercept(prototype, 'addEventListener', (proceed, _self, [type]) => {
    if (typeof type === 'string') noteFirst(listeners, short(type, 60));
    return proceed();
  });
  intercept(prototype, 'waitForToolsUntil', (proceed) => {
    hasAskedToWait = true;
    return proceed();
  });
}

/** The bridge tells the host of each older shape as the page first uses it, which gives its place away. */
export function noteShapes(send: (text: string) => void): (text: string) => void {
  return (text) => {
    const shape: string | undefined = text.startsWith('{"olderShape"') ? parse(text).olderShape : undefined;
    if (shape) noteFirst(shapes, shape);
    send(text);
  };
}

export function describeRegistrations(): object {
  const globals = attempt(() => globalNames(given));
  return {
    registrations: [
      ...[...accepted.values()].map((each) => ({ ...each, global: globals?.get(each.name) })),
      ...refused,
    ],
    shapes,
    listeners,
    hasAskedToWait,
  };
}
