// Reading forms, for the bridge, the audit and the polyfill. A control named "elements" or "getAttribute" hides
// that member of its form, so a form is read through the prototypes.

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLButtonElement;

export const attribute = (element: Element, name: string): string | null =>
  Element.prototype.getAttribute.call(element, name);

/** Image buttons are missing from the form's own list. */
export const controlsOf = <Kind extends Control = Control>(form: HTMLFormElement): Kind[] =>
  [
    ...Reflect.get(HTMLFormElement.prototype, 'elements', form),
    ...Element.prototype.querySelectorAll.call(form, 'input[type=image]'),
  ] as Kind[];

export const isToggle = ({ type }: Control): boolean => type === 'checkbox' || type === 'radio';

export const isSubmitButton = ({ type }: Control): boolean => type === 'submit' || type === 'image';

export const submitsItself = (form: HTMLFormElement): boolean => attribute(form, 'toolautosubmit') !== null;

export const brokenConstraints = (form: HTMLFormElement): string =>
  controlsOf(form)
    .filter((control) => control.willValidate && !control.validity.valid)
    .map((control) => `${control.name}: ${control.validationMessage}`)
    .join(' ');

/** The labels in the trees that hold `forms`. A control's own `labels` searches its whole tree each time. */
export const labelsByControl = (forms: Iterable<HTMLFormElement>): Map<Element | null, HTMLLabelElement[]> =>
  Map.groupBy(
    [...new Set([...forms].map((form) => Element.prototype.getRootNode.call(form) as ParentNode))].flatMap(
      (root) => [...root.querySelectorAll('label')],
    ),
    (label) => label.control,
  );
