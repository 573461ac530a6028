// Every place where a page may look for `modelContext`, or put one of its own. A page's own polyfill keeps
// working, and whatever is registered with it is registered with the real context first, as it was given.

import { type RegisterOptions, release } from './holders.ts';
import type { Callable } from './natives.ts';
import { clear, makeEntrance, noteShape, provide, registerLeniently, unregister } from './older-shapes.ts';
import { contextOf, contextPrototype } from './runtime.ts';

const NAME = 'modelContext';
const { defineProperty } = Object;
const seen = new WeakSet<object>();

/** Runs `act` before a method of the page's own object. */
function precede(holder: object, name: string, act: (...args: never[]) => unknown): void {
  const method = Reflect.get(holder, name) as Callable | undefined;
  if (typeof method !== 'function') return;
  const value = function (this: unknown, ...args: unknown[]): unknown {
    const acted = act(...(args as never[]));
    const result = Reflect.apply(method, this, args) as { unregister?: Callable } | undefined;
    if (typeof acted === 'string' && result) precede(result, 'unregister', () => release(acted));
    return result;
  };
  Reflect.defineProperty(holder, name, { value, writable: true, configurable: true });
}

function follow(context: unknown): void {
  if (typeof context !== 'object' || context === null || seen.has(context)) return;
  if (Object.getPrototypeOf(context) === contextPrototype) return;
  seen.add(context);
  const register = (tool: ToolRegistration, options?: RegisterOptions): string => {
    noteShape('own polyfill');
    // Whether the tool is acceptable is for the page's polyfill to tell the page.
    Promise.try(() => registerLeniently(context, tool, options)).catch(() => {});
    return tool?.name;
  };
  precede(context, 'registerTool', register);
  precede(context, 'unregisterTool', unregister);
  precede(context, 'clearContext', () => clear(context));
  precede(context, 'provideContext', (given?: { tools?: ToolRegistration[] }) => {
    noteShape('own polyfill');
    provide(context, given);
  });
}

function offer(holder: object, original: (self: object) => unknown): void {
  const replacements = new WeakMap<object, unknown>();
  defineProperty(holder, NAME, {
    get(): unknown {
      return replacements.has(this) ? replacements.get(this) : original(this);
    },
    set(value: unknown): void {
      replacements.set(this, value);
      follow(value);
    },
    enumerable: holder !== window,
    configurable: true,
  });
}

function followDefinitions(): void {
  const check = (target: unknown): void => {
    const owner = [document, navigator, window].find(
      (each) => each === target || Object.getPrototypeOf(each) === target,
    );
    if (owner) follow(Reflect.get(owner, NAME));
  };
  // Bundlers call these for every export, so they get plain functions, which cost less than a proxy.
  for (const holder of [Object, Reflect] as { defineProperty: Callable }[]) {
    const original = holder.defineProperty;
    holder.defineProperty = function defineProperty(target, key, descriptor): unknown {
      const result = original(target, key, descriptor);
      if (key === NAME) check(target);
      return result;
    };
  }
  const several = Object.defineProperties;
  Object.defineProperties = function defineProperties(target, descriptors) {
    const result = several(target, descriptors);
    if (descriptors && NAME in Object(descriptors)) check(target);
    return result;
  };
}

export function openEntrances(): void {
  offer(Document.prototype, contextOf);
  for (const [holder, shape] of [
    [Navigator.prototype, 'navigator.modelContext'],
    [window, 'window.modelContext'],
  ] as const) {
    const entrance = makeEntrance(shape);
    seen.add(entrance);
    offer(holder, () => entrance);
  }
  followDefinitions();
}
