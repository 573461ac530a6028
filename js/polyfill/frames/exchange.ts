// Joins this document to the frame tree, and answers the frames of other origins.

import { NOT_FOUND } from '../calls.ts';
import { scopeFor } from '../context.ts';
import { ownOrigin } from '../origins.ts';
import { features, fireChange, type Scope } from '../scope.ts';
import { post, type Request, receive } from './messages.ts';
import { delegates, isPermitted, type Verdict } from './policy.ts';
import { type Catalog, gather } from './remote.ts';
import { allWindows, childrenOf, foreignWindows, linkOf, publish, whenRemoved } from './tree.ts';

let owner: string;

async function respond(
  request: Request,
  source: Window,
  { origin, ports: [port] }: MessageEvent,
): Promise<unknown> {
  if (request.kind === 'policy') {
    const children = childrenOf(window);
    // An index means nothing unless both sides count the same frames.
    const child = request.index < 0 ? source : children.length === request.count && children[request.index];
    return !!child && delegates(document, child, request.origin);
  }
  const scope = scopeFor(document);
  // The sender's own copy of this script may have been tampered with, so its permission is checked here.
  const permitted = await isPermitted(source, origin);
  const exposed = [...scope.tools.values()].filter(
    ({ exposedTo }) => permitted && exposedTo.includes(origin),
  );
  if (request.kind === 'list') {
    return { owner, tools: exposed.map(({ id, json }) => [id, json]) } satisfies Catalog;
  }
  if (request.kind === 'change') return permitted && fireChange(scope);
  if (!port) return;
  const entry = exposed.find(({ id }) => id === request.tool);
  if (request.owner !== owner || !entry) return port.postMessage([NOT_FOUND]);
  // Parsed here first, so that text which is not JSON never becomes an error in this page.
  JSON.parse(request.input);
  const end = (): void => {
    stop();
    cancel();
    port.close();
  };
  const stop = whenRemoved(source, end);
  const cancel = scope.perform(entry, request.input, (...outcome) => {
    port.postMessage(outcome);
    end();
  });
  port.onmessage = end;
  return;
}

function announce(exposedTo: string[]): void {
  for (const origin of new Set(exposedTo)) {
    for (const view of foreignWindows()) post(view, { kind: 'change' }, origin);
  }
}

function open(scope: Scope): void {
  owner = crypto.randomUUID();
  for (const view of allWindows()) linkOf(view)?.introduced.add(window);
  // Without an answer the document keeps its tools, but other origins will not deal with it.
  const decide = (verdict: Verdict): void => {
    scope.denied = verdict === false;
    scope.asking = undefined;
  };
  const verdict = isPermitted(window, ownOrigin());
  if (typeof verdict === 'object') scope.asking = verdict.then(decide);
  else decide(verdict);
}

export function addFrames(): void {
  publish(() => scopeFor(document));
  features.open.push(open);
  features.listeners.push(['message', (event) => receive(event as MessageEvent, respond)]);
  features.peers = () => allWindows().flatMap((view) => linkOf(view)?.scope() ?? []);
  features.announce = announce;
  features.gather = gather;
}
