// Builds a form from a schema and a value. Whatever a form cannot express gets a JSON box, so nothing is lost.
import { button, freshId, h } from '../dom.ts';
import { isObject } from '../json.ts';
import { visible } from '../text.ts';
import { type Control, choiceControl, jsonControl, numberControl, stringControl } from './controls.ts';
import { choicesOf, listOf, memberOf, resolve, type Schema, summaryOf, textOf, typeOf } from './schema.ts';

/** A few references can describe millions of fields. Past this many, groups become JSON boxes. */
const MOST_FIELDS = 400;

interface Place {
  root: unknown;
  /** The schemas that enclose this one, which tell when a schema contains itself. */
  above: unknown[];
  budget: { left: number };
  required: boolean;
}

function objectControl(schema: Schema, value: unknown, place: Place): Control | undefined {
  if (value !== undefined && !isObject(value)) return;
  const required = new Set(listOf(schema.required).filter((name) => typeof name === 'string'));
  const known = isObject(schema.properties) ? Object.keys(schema.properties) : [];
  const names = [...new Set([...known, ...required, ...Object.keys(value ?? {})])];
  if (!names.length || names.length > place.budget.left) return;
  place.budget.left -= names.length;
  const fields = names.map((name) => {
    const inner = { ...place, required: required.has(name) };
    const own = memberOf(schema.properties, name) ?? schema.additionalProperties;
    // A default fills in only a group that is sure to be sent, and never overrides what was cleared.
    const isFresh = value === undefined && place.required && inner.required;
    const start = isFresh ? resolve(own, place.root).schema.default : memberOf(value, name);
    return { name, ...field(name, own, start, inner) };
  });
  const wasGivenEmpty = value !== undefined && !Object.keys(value).length;
  function read() {
    const entries = fields.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined);
    return entries.length || place.required || wasGivenEmpty ? Object.fromEntries(entries) : undefined;
  }
  return { element: h('div', { class: 'group' }, ...fields.map(({ element }) => element)), read };
}

function arrayControl(schema: Schema, value: unknown, place: Place, name: string): Control | undefined {
  const start = listOf(value);
  if ((value !== undefined && !Array.isArray(value)) || start.length > place.budget.left) return;
  if (!isObject(schema.items) || schema.prefixItems) return;
  place.budget.left -= start.length;
  const items = new Set<Control>();
  const changed = () => element.dispatchEvent(new Event('input', { bubbles: true }));
  const adder = button('Add item', addEmpty, { class: 'small', 'aria-label': `Add item to ${name}` });
  const element = h('div', { class: 'group' }, adder);

  function add(value: unknown) {
    // Items are made on demand, so a schema that contains itself through a list is no danger.
    const item = field(`${name} item`, schema.items, value, { ...place, above: [], required: true });
    function remove() {
      items.delete(item);
      row.remove();
      adder.focus();
      changed();
    }
    const remover = button('×', remove, { class: 'quiet', 'aria-label': `Remove item from ${name}` });
    const row = h('div', { class: 'item' }, item.element, remover);
    items.add(item);
    adder.before(row);
    return row;
  }
  function addEmpty() {
    add(undefined).querySelector<HTMLElement>('input, select, textarea')?.focus();
    changed();
  }
  function read() {
    const values = [...items].map((item) => item.read()).filter((value) => value !== undefined);
    return values.length || place.required || (value && !start.length) ? values : undefined;
  }
  for (const value of start) add(value);
  return { element, read };
}

function controlFor(name: string, schema: Schema, value: unknown, place: Place) {
  const choices = choicesOf(schema);
  const type = typeOf(schema);
  if (choices) return choiceControl(schema, choices, value);
  if (type === 'string') return stringControl(schema, value);
  if (type === 'number' || type === 'integer') return numberControl(schema, value);
  if (type === 'array') return arrayControl(schema, value, place, name);
  if (type === 'object' && schema.properties) return objectControl(schema, value, place);
}

function field(name: string, given: unknown, value: unknown, place: Place): Control {
  const { schema, through } = resolve(given, place.root);
  const containsItself = through.some((passed) => place.above.includes(passed));
  const inner = { ...place, above: [...place.above, ...through] };
  const fitting = containsItself ? undefined : controlFor(name, schema, value, inner);
  const { element, read } = fitting ?? jsonControl(schema, value, name);
  const isGroup = element.classList.contains('group');
  const id = freshId();
  const description = textOf(schema.description) ?? textOf(schema.title);
  const help = description && h('p', { class: 'help', id: `${id}-help` }, visible(description));
  const heading = h(
    isGroup ? 'legend' : 'label',
    { for: !isGroup && id },
    h('span', { class: 'name' }, visible(name)),
    place.required && h('span', { class: 'required' }, 'required'),
    h('span', { class: 'type' }, [summaryOf(schema), !fitting && 'as JSON'].filter(Boolean).join(', ')),
  );
  if (isGroup) return { element: h('fieldset', { class: 'field', name }, heading, help, element), read };
  Object.assign(element, { id, name, ariaRequired: String(place.required) });
  if (help) element.setAttribute('aria-describedby', help.id);
  return { element: h('div', { class: 'field' }, heading, element, help), read };
}

/** The form for a whole input, if one can express it. `value` is `undefined` for a form not yet touched. */
export function buildForm(root: unknown, value: unknown): Control | undefined {
  const { schema, through } = resolve(root, root);
  const place = { root, above: [root, ...through], budget: { left: MOST_FIELDS }, required: true };
  const form = objectControl(schema, value, place);
  const isOpen = ['oneOf', 'anyOf', 'allOf', '$ref', 'patternProperties', 'additionalProperties'].some(
    (keyword) => schema[keyword],
  );
  const takesNothing = !isOpen && JSON.stringify([schema.properties ?? {}, value ?? {}]) === '[{},{}]';
  if (form || !takesNothing) return form;
  return { element: h('p', { class: 'help' }, 'This tool takes no input.'), read: () => ({}) };
}
