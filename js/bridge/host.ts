// What the bridge tells the host unasked. `crates/toolpage-host/src/bridge.rs` is the other end.

import { stringify } from './natives.ts';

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

type Message = { tools: ToolsReport } | { navigates: number } | { opensDialog: number };

// Both are parameters of the function that the bundle is wrapped in.
declare const send: (text: string) => void;
declare const hostLimits: Limits;

export const limits: Limits = hostLimits;

export function tell(message: Message): void {
  send(stringify(message));
}
