// Checks a call's input against a form, and then fills it in.

import { isToggle } from '../../shared/forms.ts';
import { isObject } from '../idl.ts';
import { type Control, optionsOf, type Parameter, parametersOf } from './controls.ts';
import { valuesOf } from './schema.ts';

/** Goes past a setter on the element itself, which is how React tells its own writes from a person's. */
function write(element: Element, key: 'value' | 'checked' | 'selected', value: unknown): boolean {
  const before = Reflect.get(element, key);
  Reflect.set(Object.getPrototypeOf(element), key, value, element);
  return Reflect.get(element, key) !== before;
}

function notify(control: Control, changed: boolean): void {
  if (control.type === 'hidden') return;
  if (changed) control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  if (changed || isToggle(control)) control.dispatchEvent(new Event('change', { bubbles: true }));
}

const toText = (value: unknown): string | undefined =>
  value === null || isObject(value) ? undefined : `${value}`;

/** A control empties itself when given a value that it cannot hold. */
function canHold(control: Control, text: string, format: string | undefined): boolean {
  const probe = document.createElement('input');
  probe.type = control.type;
  probe.value = text;
  if (!text) return control.type !== 'number' && control.type !== 'range';
  // A format on a text input is a month or a week that the browser will not check.
  return control.type === 'text' && format ? new RegExp(format).test(text) : !!probe.value;
}

/** The step that gives a parameter its value, or nothing if the value does not fit. */
function prepare(parameter: Parameter, value: unknown): (() => void) | undefined {
  const [first] = parameter;
  const schema = valuesOf(parameter);
  const isFlag = schema.type === 'boolean';
  const text = toText(isFlag && Number.isInteger(value) ? !!value : value);
  if (schema.items) {
    const chosen = Array.isArray(value) ? value.map(toText) : [undefined];
    const others = new Set<unknown>(schema.items.enum);
    if (!chosen.every((item) => others.delete(item))) return;
    const options = optionsOf(first);
    return () => {
      if (options) {
        notify(
          first,
          options.filter((option) => write(option, 'selected', !others.has(option.value))).length > 0,
        );
      } else for (const box of parameter) notify(box, write(box, 'checked', !others.has(box.value)));
    };
  }
  if (text === undefined) return;
  if (isFlag) {
    const isOn = /^(true|1)$/i.test(text);
    const fits = isOn || /^(false|0)$/i.test(text);
    return fits ? () => notify(first, write(first, 'checked', isOn)) : undefined;
  }
  if (!(schema.enum?.includes(text) ?? canHold(first, text, schema.format))) return;
  return () => {
    if (first.type !== 'radio') return notify(first, write(first, 'value', text));
    for (const radio of parameter) if (radio.value === text) notify(radio, write(radio, 'checked', true));
  };
}

/** Returns why the input was refused, in which case nothing has been filled. */
export function fill(form: HTMLFormElement, input: object): string | undefined {
  if (Array.isArray(input)) return 'Expected an object';
  const parameters = parametersOf(form);
  const steps = [];
  for (const [name, value] of Object.entries(input)) {
    const parameter = parameters.get(name);
    if (!parameter) return `Input contains a parameter "${name}" but there is no such parameter for the tool`;
    const step = prepare(parameter, value);
    if (!step)
      return `Invalid value ${toText(value) === undefined ? '' : `"${value}" `}for parameter ${name}`;
    steps.push(step);
  }
  for (const step of steps) step();
  return undefined;
}
