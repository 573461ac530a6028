// The JSON Schema that Chromium derives from a form.

import { attribute, isToggle, labelsByControl } from '../../shared/forms.ts';
import { type Control, optionsOf, type Parameter, trim, typeOf } from './controls.ts';

/** Members that are undefined drop out when it becomes JSON. */
export interface Schema {
  type: string;
  enum?: string[];
  items?: Schema;
  format?: string;
  [keyword: string]: unknown;
}

const DATE_HINT = "Dates MUST be provided in 'YYYY-MM-DD' format.";
const MONTH = '^[0-9]{4}-(0[1-9]|1[0-2])';

function textOf(node: Node): string {
  if (node.nodeType === 3) return (node as Text).data;
  // Only elements that can have labels have this member, and their text is not the label's.
  return 'labels' in node ? '' : [...node.childNodes].map(textOf).join('');
}

let labels: ReturnType<typeof labelsByControl>;

/** Has to come before schemas are made, whenever the page has changed. */
export function findLabels(forms: Iterable<HTMLFormElement>): void {
  labels = labelsByControl(forms);
}

export const labelsOf = (control: Element): Element[] => labels.get(control) ?? [];

const labelOf = (control: Control): string | undefined =>
  labelsOf(control)
    .map((label) => trim(textOf(label)))
    .join('; ') || undefined;

function describe([first, ...others]: Parameter): string | null | undefined {
  if (!others.length) {
    return attribute(first, 'toolparamdescription') || labelOf(first) || attribute(first, 'aria-description');
  }
  let fieldset = first.closest('fieldset');
  while (fieldset && !others.every((other) => fieldset?.contains(other))) {
    fieldset = fieldset.parentElement?.closest('fieldset') ?? null;
  }
  return fieldset && attribute(fieldset, 'toolparamdescription');
}

function numberIn(control: Control, name: string): number | undefined {
  const text = attribute(control, name) ?? '';
  return /^-?(\d*\.)?\d+(e[-+]?\d+)?$/i.test(text) && Number.isFinite(+text) ? +text : undefined;
}

function stepOf(control: Control, fallback: number): number {
  const step = numberIn(control, 'step') ?? 0;
  return step > 0 ? step : fallback;
}

function patternOf(control: Control): string | undefined {
  const pattern = attribute(control, 'pattern');
  try {
    return pattern !== null && new RegExp(pattern, 'v') ? pattern : undefined;
  } catch {
    return undefined;
  }
}

function numeric(control: Control, isRange: boolean): Schema {
  const min = numberIn(control, 'min');
  const max = numberIn(control, 'max');
  const step = stepOf(control, 1);
  // Rounded, since 0.3 / 0.1 is not 3 in binary.
  const steps = +((min ?? numberIn(control, 'value') ?? 0) / step).toPrecision(15);
  const multipleOf = steps % 1 || (!isRange && /^any$/i.test(control.step)) ? undefined : step;
  return isRange
    ? { type: 'number', minimum: min ?? 0, maximum: Math.max(min ?? 0, max ?? 100), multipleOf }
    : { type: 'number', minimum: min, maximum: max, multipleOf, pattern: patternOf(control) };
}

function textual(control: Control, type: string): Schema {
  const step = stepOf(control, 60);
  const seconds = step < 60 ? `(:[0-5][0-9]${step < 1 ? '(\\.[0-9]{1,3})?' : ''})?` : '';
  const time = `([01][0-9]|2[0-3]):[0-5][0-9]${seconds}$`;
  const format = {
    date: 'date',
    time: `^${time}`,
    'datetime-local': `${MONTH}-[0-9]{2}T${time}`,
    month: `${MONTH}$`,
    week: '^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$',
    color: '^#[0-9a-zA-Z]{6}$',
  }[type];
  return {
    type: 'string',
    format,
    pattern: format || type === 'textarea' ? undefined : patternOf(control),
  };
}

function choice(choices: [value: string, title: string | undefined][], isMultiple: boolean): Schema {
  const items = {
    type: 'string',
    anyOf: choices.map(([value, title]) => ({ type: 'string', const: value, title })),
    enum: choices.map(([value]) => value),
  };
  return isMultiple ? { type: 'array', items, uniqueItems: true } : items;
}

export function valuesOf(parameter: Parameter): Schema {
  const [first] = parameter;
  const type = typeOf(first);
  const options = optionsOf(first);
  if (options)
    return choice(
      options.map((option) => [option.value, option.textContent]),
      first.multiple,
    );
  if (type === 'checkbox' && parameter.length === 1) return { type: 'boolean' };
  if (isToggle(first))
    return choice(
      parameter.map((control) => [control.value, labelOf(control)]),
      type === 'checkbox',
    );
  return type === 'number' || type === 'range' ? numeric(first, type === 'range') : textual(first, type);
}

function property(parameter: Parameter): Schema {
  let description = describe(parameter) || undefined;
  if (parameter[0].type === 'date') description = description ? `${description} (${DATE_HINT})` : DATE_HINT;
  return { ...valuesOf(parameter), description };
}

export function schemaOf(parameters: Map<string, Parameter>) {
  const all = [...parameters];
  return {
    type: 'object',
    properties: Object.fromEntries(all.map(([name, parameter]) => [name, property(parameter)])),
    required: all.filter(([, parameter]) => parameter.some(({ required }) => required)).map(([name]) => name),
  };
}
