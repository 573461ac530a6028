// The "tools" permissions policy, as far as `allow` attributes decide it. No script can read the header.

import { originOf, ownOrigin } from '../origins.ts';
import { walk } from '../shadows.ts';
import { ask } from './messages.ts';
import { childrenOf, documentOf } from './tree.ts';

/** Undefined when an ancestor does not answer. */
export type Verdict = boolean | undefined;

function frameOf(holder: Document, view: Window): HTMLIFrameElement | undefined {
  let frame = documentOf(view) && view.frameElement;
  if (!frame) {
    walk(holder, (element) => {
      if ((element as HTMLIFrameElement).contentWindow === view) frame = element;
    });
  }
  return frame as HTMLIFrameElement | undefined;
}

/** Whether `holder`, a document of this origin, passes the feature on to its child `view`. */
export function delegates(holder: Document, view: Window, origin: string): boolean {
  const frame = frameOf(holder, view);
  const list = /(?:^|;)\s*tools(?![^\s;])([^;]*)/.exec(frame?.allow ?? '')?.[1] ?? "'self'";
  // A sandboxed frame's origin is opaque, and a frame without an address takes its parent's.
  const source =
    origin === 'null' && frame?.hasAttribute('sandbox')
      ? origin
      : frame?.src.startsWith('http') && !frame.srcdoc
        ? originOf(frame.src)
        : ownOrigin();
  const keywords: Record<string, string | undefined> = {
    '*': origin,
    "'self'": ownOrigin(),
    "'src'": source,
  };
  return (list.toLowerCase().match(/\S+/g) ?? ["'src'"]).some(
    (item) => (keywords[item] ?? originOf(item)) === origin,
  );
}

/** Asks each ancestor about its own child only, so a frame that is denied cannot vouch for another. */
export function isPermitted(view: Window, origin: string): Verdict | Promise<Verdict> {
  if (view === top) return true;
  const above = view === window ? parent : view.parent;
  // A page's `var parent` replaces its window's.
  if (above === view || above?.top !== top) return undefined;
  const holder = documentOf(above);
  if (holder) return delegates(holder, view, origin) && isPermitted(above, ownOrigin());
  const siblings = childrenOf(above);
  const index = view === window ? -1 : siblings.indexOf(view);
  // A frame in a shadow root has no index, so only it can ask about itself.
  if (index < 0 && view !== window) return undefined;
  return ask(above, { kind: 'policy', index, count: siblings.length, origin }).then(
    (reply) => reply && reply.value === true && isPermitted(above, reply.origin),
  );
}
