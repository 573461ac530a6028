// Chooses the page's `modelContext`, which the rest of the bridge builds on.

import { installPolyfill, runtime, tell } from './host.ts';

/** Chromium 156 moved the tool events to the context, and is the first whose API the bridge can build on. */
const hasUsableNative =
  'modelContext' in Document.prototype && 'ontoolcancel' in (globalThis.ModelContext?.prototype ?? {});

/** It also refuses every call from a page that has kept `document.domain`, a check that the draft has dropped. */
const isRefused = originAgentCluster === false && location.protocol.startsWith('http');

export const isPolyfilled = runtime === 'polyfill' || (runtime === 'auto' && (!hasUsableNative || isRefused));

export function tellRuntime(): void {
  if (isPolyfilled && isSecureContext && window === window.top) tell('polyfilled');
}

if (isPolyfilled) {
  for (const name of ['ModelContext', 'Tool', 'ToolActivatedEvent', 'ToolCancelEvent'])
    Reflect.deleteProperty(window, name);
  Reflect.deleteProperty(Document.prototype, 'modelContext');
  installPolyfill();
}
tellRuntime();

export const contextPrototype = globalThis.ModelContext?.prototype;
const getter = Object.getOwnPropertyDescriptor(Document.prototype, 'modelContext')?.get;

/** The real context, whatever the page has put in its place. */
export const contextOf = (owner: object): ModelContext | undefined => getter?.call(owner);

/** False in a tab that was loaded before the host attached. */
export const sawEveryScript =
  document.documentElement === null || ['about:blank', ''].includes(location.href);
