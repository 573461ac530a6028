// Keeps a document's form tools equal to its forms.

import { attribute, controlsOf } from '../../shared/forms.ts';
import { isValidName } from '../definition.ts';
import { addTool, type Entry, removeTool, type Scope } from '../scope.ts';
import { fail, runForm, running } from './call.ts';
import { parametersOf } from './controls.ts';
import { findLabels, labelsOf, schemaOf } from './schema.ts';

export interface FormState {
  json?: string;
  /** The definition without choices and wording, which a page may rewrite in answer to being filled. */
  shape?: string;
  entry?: Entry;
  /** Unset by a change to the form. It is asked about those that leave no trace of which form they were in. */
  isCurrent?: () => boolean;
}

const CONSTRAINTS = ['type', 'format', 'pattern', 'minimum', 'maximum'];

function read(form: HTMLFormElement): (FormState & { name: string; json: string }) | undefined {
  const attributes = ['name', 'description', 'title', 'autosubmit'].map((key) =>
    attribute(form, `tool${key}`),
  );
  const [name, description, title] = attributes;
  if (!form.isConnected || form.ownerDocument !== document) return;
  if (!name || !isValidName(name) || typeof description !== 'string') return;
  const inputSchema = schemaOf(parametersOf(form));
  const json = JSON.stringify({ name, description, title: title ?? '', inputSchema });
  const shape = JSON.stringify(
    [attributes, Object.entries(inputSchema.properties), inputSchema.required],
    CONSTRAINTS,
  );
  const parts = controlsOf(form).map((control) => [control, labelsOf(control).length] as const);
  const isCurrent = (): boolean =>
    parts.every(([control, labels]) => control.form === form && labelsOf(control).length === labels);
  return { name, json, shape, isCurrent };
}

export function updateForms(scope: Scope, forms: Map<HTMLFormElement, FormState>): void {
  const arrivals: (() => void)[] = [];
  findLabels(forms.keys());
  for (const [form, state] of forms) {
    if (state.isCurrent?.()) continue;
    const now = read(form);
    state.isCurrent = now?.isCurrent;
    if (!now) forms.delete(form);
    if (now?.json === state.json && now?.shape === state.shape) continue;
    if (now?.shape !== state.shape && !running.get(form)?.submission) {
      fail(form, 'Tool execution cancelled, since tool definition was updated');
    }
    if (state.entry) removeTool(scope, state.entry);
    if (!now) continue;
    const { name, json } = now;
    forms.set(form, now);
    const arrive = (): void => {
      if (scope.tools.has(name)) return;
      now.entry = addTool(scope, {
        name,
        json,
        exposedTo: [],
        run: (...call) => runForm(scope, form, ...call),
      });
    };
    // A form that keeps its name goes first; a new name waits until every old one has been given up.
    if (state.entry?.name === name) arrive();
    else arrivals.push(arrive);
  }
  for (const arrive of arrivals) arrive();
}
