// An input as a form and as JSON. The JSON text is the truth: the form writes it, and is built again from it.
import { fill, h, part, tabs } from './dom.ts';
import type { Control } from './form/controls.ts';
import { buildForm } from './form/fields.ts';
import { tryParse } from './json.ts';

export function editor(onEdit: () => void) {
  const json = part<HTMLTextAreaElement>('json');
  const fields = part('fields');
  let schema: unknown;
  let form: Control | undefined;
  /** Why the form, as it stands, has no JSON. */
  let problem: string | undefined;
  let isFormStale = false;
  let prefersJson = false;

  function readForm() {
    try {
      json.value = JSON.stringify(form?.read() ?? {}, null, 2);
      problem = undefined;
    } catch (error) {
      problem = (error as Error).message;
    }
  }

  function build(isFresh: boolean) {
    const value = isFresh ? undefined : tryParse(json.value);
    const isBroken = !isFresh && value === undefined;
    const why = isBroken
      ? 'The JSON is not well-formed. Correct it to use the form.'
      : 'A form cannot express this input. Use JSON.';
    form = isBroken ? undefined : buildForm(schema, value);
    fill(fields, form?.element ?? h('p', { class: 'help' }, why));
    isFormStale = false;
    problem = undefined;
    if (isFresh) readForm();
  }

  const show = tabs(part('input-tabs'), (tab) => {
    prefersJson = tab.id === 'json-tab';
    if (!prefersJson && isFormStale) build(false);
  });
  fields.addEventListener('input', () => {
    readForm();
    onEdit();
  });
  json.addEventListener('input', () => {
    isFormStale = true;
    problem = undefined;
    onEdit();
  });

  return {
    read: () => ({ text: json.value, problem }),
    /** Starts on another schema, with the text that was typed for it before, if any. */
    load(next: unknown, text: string | undefined) {
      const focused = fields.contains(document.activeElement) && document.activeElement?.getAttribute('name');
      const preferred = prefersJson;
      schema = next;
      json.value = text ?? '';
      build(text === undefined);
      show(part(preferred || !form ? 'json-tab' : 'form-tab'));
      prefersJson = preferred;
      if (focused) fields.querySelector<HTMLElement>(`[name="${CSS.escape(focused)}"]`)?.focus();
    },
  };
}
