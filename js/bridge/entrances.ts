// Every place where a page may look for `modelContext`, or put one of its own. A page's own polyfill keeps
// working, and whatever is registered with it is registered with the real context first, as it was given.

import { isHeldBy, isKept, keeping, type RegisterOptions, release } from './holders.ts';
import type { Callable } from './natives.ts';
import { clear, makeEntrance, noteShape, provide, registerLeniently, unregister } from './older-shapes.ts';
import { contextOf, contextPrototype } from './runtime.ts';

const NAME = 'modelContext';
const { defineProperty } = Object;
/** The bridge's own entrances and methods, which need no following. */
const ours = new WeakSet<object>();
const standIns = new WeakMap<object, object>();

type Around = (proceed: () => unknown, ...args: never[]) => unknown;

/** Puts `around` in front of a method of the page's own object. */
function surround(holder: object, name: string, around: Around): void {
  const method = Reflect.get(holder, name) as Callable | undefined;
  if (typeof method !== 'function' || ours.has(method)) return;
  const value = function (this: unknown, ...args: unknown[]): unknown {
    return around(() => Reflect.apply(method, this, args), ...(args as never[]));
  };
  ours.add(value);
  Reflect.defineProperty(holder, name, { value, writable: true, configurable: true });
}

const after =
  (act: (...args: never[]) => void): Around =>
  (proceed, ...args) => {
    act(...args);
    return proceed();
  };

function register(
  context: object,
  proceed: () => unknown,
  tool: ToolRegistration,
  options?: RegisterOptions,
): unknown {
  noteShape('own polyfill');
  const name = tool?.name;
  if (isKept(name)) return proceed();
  const isRepeat = isHeldBy(name, context);
  if (!isRepeat) registerLeniently(context, tool, options);
  const result = keeping([name], proceed);
  // Some polyfills replace a tool of the same name, and others refuse.
  const replace = (): void => {
    release(name);
    registerLeniently(context, tool, options);
  };
  if (isRepeat && result instanceof Promise) result.then(replace, () => {});
  else if (isRepeat) replace();
  if (result && typeof result === 'object')
    surround(
      result,
      'unregister',
      after(() => release(name)),
    );
  return result;
}

/** Returns what the page is to find in place of `given`: the same object, unless it is a frozen literal. */
function follow(given: unknown): unknown {
  if (typeof given !== 'object' || given === null || ours.has(given)) return given;
  const prototype = Object.getPrototypeOf(given);
  if (prototype === contextPrototype) return given;
  if (Object.isFrozen(given) && prototype === Object.prototype && !standIns.has(given))
    standIns.set(given, Object.create(given));
  const context = standIns.get(given) ?? given;
  surround(context, 'registerTool', (proceed, tool, options) => register(context, proceed, tool, options));
  surround(context, 'unregisterTool', after(unregister));
  surround(
    context,
    'clearContext',
    after(() => clear(context)),
  );
  surround(context, 'provideContext', (proceed, provided?: { tools?: ToolRegistration[] }) => {
    noteShape('own polyfill');
    provide(context, provided);
    return keeping(
      Array.from(provided?.tools ?? [], (tool) => tool?.name),
      proceed,
    );
  });
  return context;
}

function offer(holder: object, original: (self: object) => unknown): void {
  const replacements = new WeakMap<object, unknown>();
  defineProperty(holder, NAME, {
    get(): unknown {
      // Followed again, because its methods may have been added since.
      return replacements.has(this) ? follow(replacements.get(this)) : original(this);
    },
    set(value: unknown): void {
      replacements.set(this, follow(value));
    },
    enumerable: holder !== window,
    configurable: true,
  });
}

/** The page's descriptor, changed so that the context it yields is followed. */
function followed(target: unknown, descriptor: PropertyDescriptor): PropertyDescriptor {
  const isPlace = [document, navigator, window].some(
    (each) => each === target || Object.prototype.isPrototypeOf.call(target, each),
  );
  const { get, value } = descriptor ?? {};
  if (!isPlace || !(get || value)) return descriptor;
  if (!get) return { ...descriptor, value: follow(value) };
  return {
    ...descriptor,
    get(): unknown {
      return follow(get.call(this));
    },
  };
}

function followDefinitions(): void {
  // Bundlers call these for every export, so they get plain functions, which cost less than a proxy.
  for (const holder of [Object, Reflect] as { defineProperty: Callable }[]) {
    const original = holder.defineProperty;
    holder.defineProperty = function defineProperty(target, key, descriptor): unknown {
      return original(
        target,
        key,
        key === NAME ? followed(target, descriptor as PropertyDescriptor) : descriptor,
      );
    };
  }
  const several = Object.defineProperties;
  Object.defineProperties = function defineProperties(target, descriptors) {
    const own = descriptors && Object.hasOwn(descriptors, NAME) ? descriptors[NAME] : undefined;
    return several(target, own ? { ...descriptors, [NAME]: followed(target, own) } : descriptors);
  };
}

export function openEntrances(): void {
  offer(Document.prototype, contextOf);
  for (const [holder, shape] of [
    [Navigator.prototype, 'navigator.modelContext'],
    [window, 'window.modelContext'],
  ] as const) {
    const entrance = makeEntrance(shape);
    ours.add(entrance);
    offer(holder, () => entrance);
  }
  followDefinitions();
}
