// The controls for single values. Each gives nothing if it cannot hold the value that it is to start with.
import { h } from '../dom.ts';
import { isNumber, parse, tryParse } from '../json.ts';
import { type Choice, type Schema, textOf, wordsOf } from './schema.ts';

export interface Control {
  element: HTMLElement;
  /** `undefined` when left empty. Throws if what was typed has no JSON value. */
  read(): unknown;
}

const MOST_CHOICES = 1000;
const LONG_TEXT = 200;
const PLAIN = { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' };
const EXAMPLES = new Map([
  ['date-time', '2030-03-15T09:30:00Z'],
  ['time', '09:30:00'],
  ['duration', 'PT1H30M'],
  ['email', 'name@example.com'],
  ['uri', 'https://example.com/'],
]);
const KEYBOARDS = new Map([
  ['email', 'email'],
  ['uri', 'url'],
]);

function placeholderOf(schema: Schema) {
  if (schema.default !== undefined) return `Default: ${wordsOf(schema.default)}`;
  const example = Array.isArray(schema.examples) ? schema.examples[0] : EXAMPLES.get(`${schema.format}`);
  return example === undefined ? undefined : `Such as ${wordsOf(example)}`;
}

export function stringControl(schema: Schema, value: unknown): Control | undefined {
  // An empty box means "left out", and a box rewrites carriage returns.
  if (value !== undefined && (typeof value !== 'string' || value === '' || value.includes('\r'))) return;
  const text = textOf(value) ?? '';
  const attributes = {
    ...PLAIN,
    placeholder: placeholderOf(schema),
    inputmode: KEYBOARDS.get(`${schema.format}`),
  };
  const isLong =
    text.includes('\n') || (typeof schema.maxLength === 'number' && schema.maxLength > LONG_TEXT);
  let element = isLong
    ? h('textarea', { ...attributes, rows: 3 })
    : h('input', { ...attributes, type: schema.format === 'date' ? 'date' : 'text' });
  element.value = text;
  // A date picker drops what is not a date.
  if (element.value !== text) element = Object.assign(h('input', attributes), { value: text });
  return { element, read: () => element.value || undefined };
}

/** A text box, since a number box would round long numbers and hide what is not one. */
export function numberControl(schema: Schema, value: unknown): Control | undefined {
  if (value !== undefined && !isNumber(value)) return;
  const element = h('input', { ...PLAIN, placeholder: placeholderOf(schema) });
  element.value = JSON.stringify(value) ?? '';
  function read() {
    const text = element.value.trim();
    const typed = tryParse(text.replace(/^(-?)\./, '$10.').replace(/\.$/, ''));
    return isNumber(typed) ? typed : text || undefined;
  }
  return { element, read };
}

export function choiceControl(schema: Schema, choices: Choice[], value: unknown): Control | undefined {
  const at = choices.findIndex((choice) => JSON.stringify(choice.value) === JSON.stringify(value));
  if (choices.length > MOST_CHOICES || (value !== undefined && at < 0)) return;
  const element = h(
    'select',
    {},
    h('option', { value: '' }, schema.default === undefined ? 'Not set' : placeholderOf(schema)),
    ...choices.map(({ label }) => h('option', {}, label)),
  );
  element.selectedIndex = at + 1;
  return { element, read: () => choices[element.selectedIndex - 1]?.value };
}

/** Holds anything. */
export function jsonControl(schema: Schema, value: unknown, name: string): Control {
  const element = h('textarea', { ...PLAIN, class: 'mono', placeholder: placeholderOf(schema) ?? 'JSON' });
  element.value = JSON.stringify(value, null, 2) ?? '';
  element.rows = Math.min(8, element.value.split('\n').length + 1);
  function read() {
    try {
      return element.value.trim() ? parse(element.value) : undefined;
    } catch {
      throw new SyntaxError(`${name} is not JSON. Text needs "quotes".`);
    }
  }
  return { element, read };
}
