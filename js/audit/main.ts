// The audit: surrounds the bridge in pages that are being checked, and keeps a record of how they use WebMCP.
// `crates/toolpage-check/src/seen.rs` has the shape of what it says.

import { encodeOwn } from '../bridge/natives.ts';
import { describeDocument } from './document.ts';
import { effects, started, stopped, watch, watchEffects } from './effects.ts';
import { describeForms } from './forms.ts';
import { describeRegistrations, noteShapes, watchContext, watchEntrances } from './registrations.ts';
import { awaitTimers, watchTimers } from './timers.ts';

type Send = (text: string) => void;
interface Settings {
  installPolyfill: () => void;
}

const BRINGS_TOOLS = /modelContext|mcp|tool(?!tip|bar)/i;

async function report(
  budgetMs: number,
  settle: (budgetMs: number, patient: boolean) => unknown,
): Promise<string> {
  if (await awaitTimers(budgetMs, ({ source }) => BRINGS_TOOLS.test(source))) await settle(budgetMs, false);
  return encodeOwn({ ...describeDocument(), ...describeRegistrations(), forms: describeForms() });
}

/** Starts the bridge, and returns what the host calls into. */
export function surround(
  startBridge: (send: Send, settings: Settings) => { settle: Parameters<typeof report>[1] },
  send: Send,
  settings: Settings,
  isProbing: boolean,
): object {
  // Beneath the bridge, every way of registering has become one call, whose verdict is the browser's.
  watchContext();
  const bridge = startBridge(noteShapes(send), {
    ...settings,
    installPolyfill(): void {
      settings.installPolyfill();
      watchContext();
    },
  });
  // Above it, tools and callbacks are still as the page wrote them.
  watchEntrances(isProbing);
  watchTimers();
  if (isProbing) watchEffects();
  return {
    ...bridge,
    report: (budgetMs: number) => report(budgetMs, bridge.settle),
    watch,
    effects,
    started,
    stopped,
  };
}
