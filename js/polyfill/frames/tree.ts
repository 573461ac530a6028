// The windows of this tab, and the scopes of those that share this origin.

import type { Scope } from '../scope.ts';

/** Frames inside shadow roots are missing from `window.frames`, so they make themselves known. */
export const introduced = new Set<Window>();

interface Link {
  scope(): Scope;
  introduced: Set<Window>;
}

/** Names this version of what frames share, in memory and in messages. */
export const PROTOCOL = 'toolpage.webmcp.1';
const LINK = Symbol.for(PROTOCOL);

export function publish(scope: () => Scope): void {
  Object.defineProperty(window, LINK, { value: { scope, introduced } });
}

export function documentOf(view: Window): Document | undefined {
  try {
    return view.document;
  } catch {
    return undefined;
  }
}

export const linkOf = (view: Window): Link | undefined =>
  documentOf(view) && (view as Window & { [LINK]?: Link })[LINK];

/** Counts by index, because a page's `var length` replaces the window's. */
export function childrenOf(view: Window): Window[] {
  const children: Window[] = [];
  try {
    for (let child = view[0]; child; child = view[children.length]) children.push(child);
  } catch {
    // A window of another origin throws past its last frame.
  }
  return children;
}

/** Parents come before their children. */
export function allWindows(): Window[] {
  const found = new Set<Window>();
  const visit = (view: Window | null): void => {
    if (!view || found.has(view)) return;
    found.add(view);
    childrenOf(view).forEach(visit);
    const known = linkOf(view)?.introduced;
    for (const other of known ?? []) {
      if (other.top === top) visit(other);
      else known?.delete(other);
    }
  };
  visit(top);
  visit(window);
  return [...found];
}

/** A removed frame's last message can be lost with its process. Returns the way to stop watching. */
export function whenRemoved(view: Window, onRemoved: () => void): () => void {
  const observer = new MutationObserver(() => view.closed && onRemoved());
  observer.observe(document, { subtree: true, childList: true });
  return () => observer.disconnect();
}

export const foreignWindows = (): Window[] => allWindows().filter((view) => !documentOf(view));
