// A scope for each document. A frame keeps its window, and so this script, when its first blank document is replaced.

import { perform } from './calls.ts';
import { features, type Scope } from './scope.ts';

const scopes = new WeakMap<Document, Scope>();

function onPageHide(event: Event): void {
  // A page in the back/forward cache is frozen with all its frames, and its calls resume with it.
  if (!event.isTrusted || (event as PageTransitionEvent).persisted) return;
  const scope = scopes.get(document);
  if (!scope) return;
  scope.view = () => null;
  for (const leave of scope.leaving) leave();
}

export function scopeOf(owner: Document, makeContext: (scope: Scope) => EventTarget): Scope {
  const known = scopes.get(owner);
  const isShown = (): boolean => owner === document && !!owner.defaultView;
  // Adding a listener twice is harmless, and document.open() drops them all.
  if (isShown())
    for (const [type, listener] of [['pagehide', onPageHide] as const, ...features.listeners])
      addEventListener(type, listener, true);
  if (known) return known;
  const scope = {
    tools: new Map(),
    leaving: new Set(),
    view: () => (isShown() ? window : null),
    perform: (...call) => perform(scope, ...call),
  } as Scope;
  scope.context = makeContext(scope);
  scopes.set(owner, scope);
  if (isShown()) for (const open of features.open) open(scope);
  return scope;
}
