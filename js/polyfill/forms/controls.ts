// Which of a form's controls are parameters, by Chromium's rules.

import { attribute, controlsOf, isToggle } from '../../shared/forms.ts';

/** Typed as an input, though it may be a select or a textarea. */
export type Control = HTMLInputElement;

/** One control, or a group of radios or checkboxes. */
export type Parameter = [Control, ...Control[]];

/** Chromium keeps no-break spaces. */
export const trim = (text: string): string => text.replace(/^[^\S\xa0]+|[^\S\xa0]+$/g, '');

/** Firefox shows month and week inputs as text, which must not change the schema. */
export const typeOf = (control: Control): string =>
  (control.type === 'text' && /^(month|week)$/.exec(`${attribute(control, 'type')}`.toLowerCase())?.[0]) ||
  control.type;

export const optionsOf = (control: Control): HTMLOptionElement[] | undefined =>
  control.localName === 'select' ? [...(control as Element as HTMLSelectElement).options] : undefined;

function isFillable([first, ...others]: Parameter): boolean {
  if (others.length) return isToggle(first) && others.every(({ type }) => type === first.type);
  if (first.type === 'hidden') return !!attribute(first, 'toolparamdescription');
  return 'required' in first && !/^(submit|reset|button|image|file)$/.test(first.type);
}

export function parametersOf(form: HTMLFormElement): Map<string, Parameter> {
  const named = new Map<string, Parameter>();
  for (const control of controlsOf<Control>(form)) {
    const name = trim(attribute(control, 'name') ?? '');
    const isLocked =
      control.readOnly &&
      !/^(submit|reset|button|image|file|checkbox|radio|range|color|hidden)$/.test(control.type);
    if (!name || isLocked || control.matches(':disabled:not(fieldset)')) continue;
    const group = named.get(name);
    if (group) group.push(control);
    else named.set(name, [control]);
  }
  return new Map([...named].filter(([, parameter]) => isFillable(parameter)));
}
