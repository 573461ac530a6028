// The values in a form's controls: reading them, checking new ones first, and putting old ones back.

import {
  attribute,
  brokenConstraints,
  type Control,
  controlsOf,
  isSubmitButton,
  isToggle,
} from '../shared/forms.ts';
import { isPassword } from './form-elements.ts';
import { encodeOwn } from './natives.ts';

const isValidated = (form: HTMLFormElement): boolean => attribute(form, 'novalidate') === null;

function readControl(control: Control): unknown {
  if (control instanceof HTMLSelectElement && control.multiple)
    return [...control.selectedOptions].map(({ value }) => value);
  return isToggle(control) && !(control as HTMLInputElement).checked ? undefined : control.value;
}

/** The button that Enter would press, even if it is disabled. */
export const defaultButton = (form: HTMLFormElement): Control | undefined =>
  controlsOf(form).find(isSubmitButton);

/** Everything that decides what is sent, and where. */
export function snapshot(form: HTMLFormElement): string {
  const read = (element: Element | undefined, name: string): unknown => element && attribute(element, name);
  const destination = ['action', 'method'].flatMap((name) => [
    read(form, name),
    read(defaultButton(form), `form${name}`),
  ]);
  return encodeOwn([
    destination,
    controlsOf(form).map((control) => [control.name, control.disabled, readControl(control)]),
  ]);
}

export function visibleValues(form: HTMLFormElement): [string, unknown][] {
  const unseen = ['hidden', 'submit', 'image', 'button', 'reset', 'fieldset', 'output'];
  return controlsOf(form)
    .filter(
      (control) =>
        control.name && !control.disabled && !unseen.includes(control.type) && readControl(control),
    )
    .map((control) => [control.name, isPassword(control) ? '***' : readControl(control)]);
}

export const violations = (form: HTMLFormElement): string =>
  isValidated(form) ? brokenConstraints(form) : '';

/** Chromium 156 writes a number into a form with six significant digits, and text exactly. */
export function withNumbersAsText(input: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [name, typeof value === 'number' ? `${value}` : value]),
  );
}

function misfit(control: Control, value: string, isChecked: boolean): string | undefined {
  if (control.type === 'range') {
    const held = Object.assign(control.cloneNode() as HTMLInputElement, { value }).value;
    return Number(held) === Number(value) ? undefined : `the nearest value that it can hold is ${held}`;
  }
  if (!/^(text|textarea|search|url|tel|email|password)$/.test(control.type)) return undefined;
  const { minLength, maxLength } = control as HTMLInputElement;
  if (control.type !== 'textarea' && /[\r\n]/.test(value)) return 'it holds one line only';
  if (isChecked && maxLength >= 0 && value.length > maxLength)
    return `it takes at most ${maxLength} characters`;
  return isChecked && value && value.length < minLength
    ? `it takes at least ${minLength} characters`
    : undefined;
}

/** What the browser would change or let through without a word, because it checks only what is typed. */
export function misfits(form: HTMLFormElement, input: Record<string, unknown>): string {
  const isChecked = isValidated(form);
  const objections = controlsOf(form).map((control) => {
    const value = input[control.name?.trim()];
    const objection = typeof value === 'string' && !control.disabled && misfit(control, value, isChecked);
    return objection && `${control.name}: ${objection}.`;
  });
  return objections.filter(Boolean).join(' ');
}

function writeControl(control: Control, value: unknown): void {
  if (control instanceof HTMLSelectElement && control.multiple) {
    for (const option of control.options) option.selected = (value as string[]).includes(option.value);
  } else {
    // Through the prototype, so that a framework which watches the element sees a change.
    const [property, next] = isToggle(control) ? ['checked', value !== undefined] : ['value', value];
    Reflect.set(Object.getPrototypeOf(control), property, next, control);
  }
  for (const type of isToggle(control) ? ['click', 'input', 'change'] : ['input', 'change']) {
    control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }
}

/** Notes the values now. The result puts back those that are still as `input` made them, leaving a person's own edits. */
export function remember(form: HTMLFormElement, input: Record<string, unknown>): () => void {
  const given = controlsOf(form).filter(
    ({ name, type }) => Object.hasOwn(input, name?.trim()) && type !== 'file',
  );
  const before = given.map(readControl);
  return () => {
    given.forEach((control, index) => {
      const now = readControl(control);
      const isOurs = typeof now !== 'string' || isToggle(control) || now === `${input[control.name.trim()]}`;
      if (isOurs && encodeOwn(now) !== encodeOwn(before[index])) writeControl(control, before[index]);
    });
  };
}
