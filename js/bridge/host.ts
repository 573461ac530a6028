// What the bridge tells the host unasked. `crates/toolpage-host/src/bridge/mod.rs` is the other end.

import { encodeOwn } from './natives.ts';

export interface Limits {
  resultBytes: number;
  tools: number;
  definitionChars: number;
  descriptionChars: number;
  schemaChars: number;
}

export interface ToolsReport {
  /** Forget the earlier reports first. */
  whole: boolean;
  /** Each definition is JSON text. */
  added: [revision: number, definition: string][];
  removed: string[];
  /** Tools that are past a limit. */
  omitted: { count: number; example: string };
}

type Message =
  | { tools: ToolsReport }
  | { navigates: number }
  | { stays: number }
  | { opensDialog: number }
  | { olderShape: string }
  | 'polyfilled';

// Both are parameters of the function that the bundle is wrapped in.
declare const send: (text: string) => void;
declare const settings: {
  limits: Limits;
  runtime: 'auto' | 'native' | 'polyfill';
  /** Does nothing beside a `document.modelContext`. */
  installPolyfill: () => void;
};

export const { limits, runtime, installPolyfill } = settings;

export function tell(message: Message): void {
  send(encodeOwn(message));
}

/** The next part of the reply to call `id`. */
export function tellPiece(id: number, piece: string): void {
  send(`${id}\n${piece}`);
}
