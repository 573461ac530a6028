// One document's tools, and the points at which frames and forms join in.

import { later } from './tasks.ts';
import type { Tool } from './tool.ts';

/** A DOMException's name and message, which the caller turns into one of its own realm. */
export type Failure = [name: string, message: string];

/** Calls end through a callback, because the promises of a removed frame stop running. */
export type Finish = (failure: Failure | null, result?: string | null) => void;

export interface Entry {
  id: number;
  name: string;
  /** A Definition. */
  json: string;
  exposedTo: string[];
  /** The registration's own. */
  signal?: AbortSignal;
  run(input: object, signal: AbortSignal, finish: Finish): void;
}

/** Same-origin frames use each other's scopes directly, so a change to this shape needs a new key in tree.ts. */
export interface Scope {
  context: EventTarget;
  tools: Map<string, Entry>;
  /** What to do when the document unloads. */
  leaving: Set<() => void>;
  /** The document's window, or null once the document is not fully active. */
  view(): Window | null;
  /** Starts a call in this document's realm, and returns the way to cancel it. */
  perform(entry: Entry, input: string, finish: Finish): () => void;
  /** Brings form tools up to date. */
  refresh?(): void;
  /** Set until a parent of another origin has said whether this document may use tools. */
  asking?: Promise<void>;
  denied?: boolean;
}

export const features: {
  /** Run for each document that the window shows. */
  open: ((scope: Scope) => void)[];
  /** Capturing listeners for the window. */
  listeners: [type: string, listener: (event: Event) => void][];
  /** The scopes of this origin in the frame tree, parents first. */
  peers(scope: Scope): Scope[];
  announce?(exposedTo: string[]): void;
  gather?(origins: string[]): Promise<Tool[]>;
} = { open: [], listeners: [], peers: (scope) => [scope] };

export function fireChange(scope: Scope): void {
  if (scope.asking) scope.asking.then(() => fireChange(scope));
  else if (!scope.denied) scope.context.dispatchEvent(new Event('toolchange'));
}

function announce(scope: Scope, { exposedTo }: Entry): void {
  const peers = features.peers(scope);
  later(() => peers.forEach(fireChange));
  features.announce?.(exposedTo);
}

let lastId = 0;

export function addTool(scope: Scope, tool: Omit<Entry, 'id'>): Entry {
  const entry = { ...tool, id: ++lastId };
  scope.tools.set(entry.name, entry);
  announce(scope, entry);
  return entry;
}

export function removeTool(scope: Scope, entry: Entry): void {
  if (scope.tools.get(entry.name) !== entry) return;
  scope.tools.delete(entry.name);
  if (scope.view()) announce(scope, entry);
}

export function findTool(scope: Scope, name: string): Entry | undefined {
  scope.refresh?.();
  const entry = scope.tools.get(name);
  // The page's own abort listeners run before ours, and may already want the name back.
  if (entry?.signal?.aborted) removeTool(scope, entry);
  return scope.tools.get(name);
}
