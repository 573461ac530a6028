// Chooses the page's `modelContext`, which the rest of the bridge builds on.

import { installPolyfill, runtime, tell } from './host.ts';

/** Chromium 156 moved the tool events to the context, and is the first whose API the bridge can build on. */
const hasUsableNative =
  'modelContext' in Document.prototype && 'ontoolcancel' in (globalThis.ModelContext?.prototype ?? {});

/** It also refuses every call from a page that has kept `document.domain`, a check that the draft has dropped. */
const isRefused = originAgentCluster === false && location.protocol.startsWith('http');

export const isPolyfilled = runtime === 'polyfill' || (runtime === 'auto' && (!hasUsableNative || isRefused));

/** False in a tab that was loaded before the host attached. */
export const sawEveryScript =
  document.documentElement === null || ['about:blank', ''].includes(location.href);

/** The polyfill outlives the host that brought it, and the next host would take it for the browser's own. */
const CAME_LATE = Symbol.for('toolpage.latePolyfill');

/** The page's scripts ran before there was a `modelContext`. */
export const hasLatePolyfill = (): boolean => CAME_LATE in document;

export function tellRuntime(): void {
  if ((isPolyfilled || hasLatePolyfill()) && isSecureContext && window === window.top) tell('polyfilled');
}

if (isPolyfilled) {
  for (const name of ['ModelContext', 'Tool', 'ToolActivatedEvent', 'ToolCancelEvent'])
    Reflect.deleteProperty(window, name);
  Reflect.deleteProperty(Document.prototype, 'modelContext');
  installPolyfill();
  if (!sawEveryScript) Reflect.defineProperty(document, CAME_LATE, { value: true });
}
tellRuntime();

export const contextPrototype = globalThis.ModelContext?.prototype;
const getter = Object.getOwnPropertyDescriptor(Document.prototype, 'modelContext')?.get;

const { createObjectURL, revokeObjectURL } = URL;
const NativeBlob = Blob;
/** A frame or popup of its creator's origin keeps the window of the blank document that it began with. */
const mayReuseWindow = !isPolyfilled && (frameElement !== null || opener !== null);
let committed: Document | undefined;

/**
 * In such a window, Chromium 156 can hear of the new context before it hears of the new document. It then drops the
 * context with the blank one, and no `registerTool` ever settles. Making an object URL blocks until it has heard.
 */
function awaitCommit(): void {
  committed = document;
  revokeObjectURL(createObjectURL(new NativeBlob()));
}

/** The real context, whatever the page has put in its place. */
export function contextOf(owner: object): ModelContext | undefined {
  if (mayReuseWindow && committed !== document) awaitCommit();
  return getter?.call(owner);
}
