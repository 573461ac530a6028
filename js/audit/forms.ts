// Every form and its controls, tool or not.

import { attribute, controlsOf, isSubmitButton, submitsItself } from '../shared/forms.ts';
import { MOST_ITEMS, short } from './bounds.ts';
import { locators } from './elements.ts';

const MOST_CONTROLS = 5000;
const NOT_FILLED = /^(submit|reset|button|image|fieldset|output|object)$/;

function* formsIn(root: ParentNode): Generator<HTMLFormElement> {
  for (const element of root.querySelectorAll('*')) {
    if (element instanceof HTMLFormElement) yield element;
    else if (element.shadowRoot) yield* formsIn(element.shadowRoot);
  }
}

const typeOf = (control: HTMLInputElement): string =>
  control.localName.includes('-') ? 'custom' : control.localName === 'object' ? 'object' : control.type;

function optional(element: Element, name: string): string | undefined {
  const value = attribute(element, name);
  return value === null ? undefined : short(value);
}

export function describeForms(): object[] {
  const forms = [...formsIn(document)].slice(0, MOST_ITEMS);
  if (forms.length === 0) return [];
  const locate = locators('form,input,select,textarea');
  let room = MOST_CONTROLS;
  return forms.map((form) => {
    const all = controlsOf<HTMLInputElement>(form);
    const controls = all.filter((control) => !NOT_FILLED.test(typeOf(control))).slice(0, room);
    room -= controls.length;
    return {
      locator: locate(form),
      name: optional(form, 'toolname'),
      description: optional(form, 'tooldescription'),
      label: short(
        attribute(form, 'id') ||
          attribute(form, 'name') ||
          attribute(form, 'aria-label') ||
          attribute(form, 'action') ||
          '',
        80,
      ),
      submitsItself: submitsItself(form),
      hasSubmitButton: all.some(isSubmitButton),
      controls: controls.map((control) => ({
        locator: locate(control),
        name: short(attribute(control, 'name') ?? '').trim(),
        id: short(control.id, 80),
        kind: typeOf(control),
        autocomplete: short(attribute(control, 'autocomplete') ?? '', 80).toLowerCase(),
        isRequired: control.required === true,
        isLocked: control.readOnly === true || control.matches(':disabled'),
      })),
    };
  });
}
