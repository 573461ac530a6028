// The owner's side of a call.

import { ToolActivatedEvent, ToolCancelEvent } from './events.ts';
import { isObject, toJson } from './idl.ts';
import { type Entry, type Failure, type Finish, findTool, type Scope } from './scope.ts';
import { later } from './tasks.ts';

export const NOT_FOUND: Failure = ['NotFoundError', 'Tool not found'];
export const UNLOADED: Failure = ['AbortError', 'The document is not active'];
export const INACTIVE: Failure = ['InvalidStateError', 'The document is not active'];

/** Ends a call with what `produce` gives. The caller is never shown the tool's own error. */
export async function answer(produce: () => unknown, finish: Finish): Promise<void> {
  try {
    const value = await produce();
    // Strings follow Chromium, where the draft would add quotes.
    finish(null, typeof value === 'string' ? value || 'Operation succeeded' : toJson(value));
  } catch (error) {
    console.warn('Tool execution failed', error);
    finish(['OperationError', 'Tool execution failed']);
  }
}

export function perform(scope: Scope, entry: Entry, text: string, report: Finish): () => void {
  const toolName = entry.name;
  const controller = new AbortController();
  let started = false;
  // A call is running for as long as it is in `leaving`.
  const finish: Finish = (...outcome) => scope.leaving.delete(onUnload) && report(...outcome);
  const onUnload = (): void => finish(UNLOADED);
  scope.leaving.add(onUnload);

  later(() => {
    if (findTool(scope, toolName) !== entry) return finish(NOT_FOUND);
    const input: unknown = JSON.parse(text);
    if (!isObject(input)) return finish(['DataError', 'Expected an object']);
    started = true;
    entry.run(input, controller.signal, finish);
    scope.context.dispatchEvent(new ToolActivatedEvent('toolactivated', { toolName }));
  });

  return () => {
    if (!scope.leaving.delete(onUnload)) return;
    later(() => {
      if (!started) return;
      controller.abort();
      scope.context.dispatchEvent(new ToolCancelEvent('toolcancel', { toolName }));
    });
  };
}
