// Tools that any script in the page can reach through `window`.

import { sourceOf } from '../bridge/natives.ts';

const MOST_MEMBERS = 500;
const DEPTH = 3;

/** Only plain values: no getter is run, and the browser's own members are left out. */
function membersOf(holder: object): [string, PropertyDescriptor][] {
  const names = Object.keys(holder)
    .slice(holder === window ? -MOST_MEMBERS : 0)
    .slice(0, MOST_MEMBERS);
  return names.map((name) => [name, Object.getOwnPropertyDescriptor(holder, name) ?? {}]);
}

const isContainer = (value: unknown): value is object =>
  typeof value === 'object' &&
  value !== null &&
  value !== window &&
  (Array.isArray(value) || [Object.prototype, null].includes(Reflect.getPrototypeOf(value)));

/** For each tool that is there, a path such as `window.tools.checkout`. */
export function globalNames(tools: Map<string, ToolRegistration>): Map<string, string> {
  const found = new Map<string, string>();
  const owners = new Map<unknown, string>();
  for (const [name, tool] of tools) owners.set(tool, name).set(tool.execute, name);
  let budget = tools.size > 0 ? 20_000 : 0;
  const search = (holder: object, path: string, depth: number): void => {
    for (const [key, { value, configurable }] of membersOf(holder)) {
      // What a classic script declares at its top level lands there without anyone meaning it to.
      if (budget-- <= 0 || (holder === window && !configurable)) continue;
      const here = Array.isArray(holder) ? `${path}[${key}]` : `${path}.${key}`;
      const isNamesake =
        depth <= 2 &&
        typeof value === 'function' &&
        tools.has(key) &&
        !sourceOf(value).includes('[native code]');
      const name = owners.get(value) ?? (isNamesake ? key : undefined);
      if (name !== undefined && !found.has(name)) found.set(name, here.slice(0, 200));
      else if (depth < DEPTH && isContainer(value)) search(value, here, depth + 1);
    }
  };
  search(window, 'window', 1);
  return found;
}
