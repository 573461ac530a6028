// What the host has been told of this document's tools, so that it need hear only of the changes.

import { limits, type ToolsReport, tell } from './host.ts';

const reported = new Map<string, { definition: string; revision: number }>();
let reportedOmissions = 0;
let isWholeDue = true;
let revisions = 0;

export function reportWholeNext(): void {
  isWholeDue = true;
}

/** Whether the host knows this definition of `name` as `revision`. */
export function isReported(name: string, revision: number, definition: string | undefined): boolean {
  const known = reported.get(name);
  return known?.revision === revision && known.definition === definition;
}

/**
 * Returns whether a tool has changed. A name that is `returning`, as after a React render, is not reported as gone
 * in between.
 */
export function report(tools: Map<string, { definition: string }>, returning: Set<string>): boolean {
  const whole = isWholeDue;
  isWholeDue = false;
  const changes: ToolsReport = { whole, added: [], removed: [], omitted: { count: 0, example: '' } };
  const listed = new Set<string>();
  let chars = 0;
  for (const [name, { definition }] of tools) {
    if (listed.size >= limits.tools || chars + definition.length > limits.definitionChars) {
      changes.omitted = { count: changes.omitted.count + 1, example: name };
      continue;
    }
    listed.add(name);
    chars += definition.length;
    const known = reported.get(name);
    const revision = known?.definition === definition ? known.revision : ++revisions;
    if (whole || revision !== known?.revision) changes.added.push([revision, definition]);
    reported.set(name, { definition, revision });
  }
  for (const name of reported.keys()) {
    if (listed.has(name) || (returning.has(name) && !whole)) continue;
    reported.delete(name);
    changes.removed.push(name);
  }
  const hasChanged = changes.added.length + changes.removed.length > 0;
  if (hasChanged || changes.omitted.count !== reportedOmissions) tell({ tools: changes });
  reportedOmissions = changes.omitted.count;
  return hasChanged;
}
