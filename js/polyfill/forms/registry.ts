// Keeps a document's form tools equal to its forms.

import { type Definition, isValidName } from '../definition.ts';
import { addTool, type Entry, removeTool, type Scope } from '../scope.ts';
import { fail, runForm, running } from './call.ts';
import { attribute, parametersOf } from './controls.ts';
import { schemaOf } from './schema.ts';

export interface FormState {
  /** Everything that the tool is made from. */
  signature?: string;
  /** The same without choices and wording, which a page may rewrite in answer to being filled. */
  shape?: string;
  entry?: Entry;
}

function read(form: HTMLFormElement): (FormState & { definition: Definition }) | undefined {
  const attributes = ['name', 'description', 'title', 'autosubmit'].map((key) =>
    attribute(form, `tool${key}`),
  );
  const [name, description, title] = attributes;
  if (!form.isConnected || form.ownerDocument !== document) return;
  if (!name || !isValidName(name) || typeof description !== 'string') return;
  const schema = schemaOf(parametersOf(form));
  const inputSchema = JSON.stringify(schema);
  const constraints = Object.entries(schema.properties).map(
    ([key, { type, format, pattern, minimum, maximum }]) => [key, type, format, pattern, minimum, maximum],
  );
  const shape = JSON.stringify([attributes, constraints, schema.required]);
  return {
    definition: { name, description, title: title ?? '', inputSchema },
    shape,
    signature: shape + inputSchema,
  };
}

export function updateForms(scope: Scope, forms: Map<HTMLFormElement, FormState>): void {
  const arrivals: (() => void)[] = [];
  for (const [form, state] of forms) {
    const now = read(form);
    if (!now) forms.delete(form);
    if (now?.signature === state.signature) continue;
    if (now?.shape !== state.shape && !running.get(form)?.submitting) {
      fail(form, 'Tool execution cancelled, since tool definition was updated');
    }
    if (state.entry) removeTool(scope, state.entry);
    if (!now) continue;
    const { definition } = now;
    forms.set(form, now);
    const arrive = (): void => {
      if (scope.tools.has(definition.name)) return;
      now.entry = addTool(scope, {
        definition,
        exposedTo: [],
        run: (...call) => runForm(scope, form, ...call),
      });
    };
    // A form that keeps its name goes first; a new name waits until every old one has been given up.
    if (state.entry?.definition.name === definition.name) arrive();
    else arrivals.push(arrive);
  }
  for (const arrive of arrivals) arrive();
}
