// Puts the API where a browser would.

import { ModelContext, scopeFor } from './context.ts';
import { ToolActivatedEvent, ToolCancelEvent } from './events.ts';
import { expect, extend } from './idl.ts';
import { Tool } from './tool.ts';

/** False on a server, in a worker, in an insecure context, beside a native API and on a second load. */
export const isNeeded = (): boolean =>
  typeof document === 'object' && isSecureContext && !document.modelContext;

export function install(): void {
  const interfaces = { ModelContext, Tool, ToolActivatedEvent, ToolCancelEvent };
  for (const [name, value] of Object.entries(interfaces)) {
    const { prototype } = value;
    // Web IDL members are enumerable, unlike a class's.
    for (const member of Object.getOwnPropertyNames(prototype)) {
      Object.defineProperty(prototype, member, { enumerable: member !== 'constructor' });
    }
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
    Object.defineProperty(value, 'name', { value: name });
    // A page that ran first keeps its own `Tool`. Firefox's ModelContext, like any built-in, is not enumerable.
    if (!Object.keys(window).includes(name)) {
      Object.defineProperty(window, name, { value, writable: true, configurable: true });
    }
  }
  extend(Document.prototype, {
    get modelContext(): EventTarget {
      expect(this?.nodeType === 9, 'Illegal invocation');
      return scopeFor(this).context;
    },
  });
  scopeFor(document);
}
