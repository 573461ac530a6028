// Reads a JSON Schema as far as a form needs. Whether an input fits is for the host to say.
import { isObject } from '../json.ts';

export type Schema = Record<string, unknown>;
export interface Choice {
  value: unknown;
  label: string;
}

const MOST_HOPS = 16;

export const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const memberOf = (value: unknown, name: string) =>
  isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
/** A value as a person reads it: a string without its quotes. */
export const wordsOf = (value: unknown) => textOf(value) || JSON.stringify(value);

function target(root: unknown, reference: string) {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  try {
    const steps = decodeURIComponent(reference).split('/').slice(1);
    return steps
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
      .reduce((at, step) => (Array.isArray(at) ? at[Number(step)] : memberOf(at, step)), root);
  } catch {
    return undefined;
  }
}

/** The one schema that this one merely wraps: by `$ref`, a lone `allOf`, or "this or null". */
function wrapped(schema: Schema, root: unknown): [keyword: string, inner: unknown] | undefined {
  if (typeof schema.$ref === 'string') return ['$ref', target(root, schema.$ref)];
  for (const keyword of ['allOf', 'anyOf', 'oneOf']) {
    const branches = listOf(schema[keyword]).filter((branch) => memberOf(branch, 'type') !== 'null');
    if (branches.length === 1 && !schema.properties) return [keyword, branches[0]];
  }
}

/** `schema` with its wrappers taken off, and the schemas that were passed through on the way. */
export function resolve(given: unknown, root: unknown) {
  let schema: Schema = isObject(given) ? given : {};
  const through: unknown[] = [];
  while (through.length < MOST_HOPS) {
    const [keyword, inner] = wrapped(schema, root) ?? [];
    if (!keyword || !isObject(inner)) break;
    const { [keyword]: _, ...own } = schema;
    schema = { ...inner, ...own };
    through.push(inner);
  }
  return { schema, through };
}

/** The schema's one type other than null, if it has just one. */
export function typeOf(schema: Schema) {
  const types = [schema.type].flat().filter((type) => type && type !== 'null');
  if (!types.length && schema.properties) return 'object';
  return types.length === 1 ? textOf(types[0]) : undefined;
}

/** All the values that the schema allows, if it lists them. */
export function choicesOf(schema: Schema): Choice[] | undefined {
  const choice = (value: unknown, title?: unknown) => ({ value, label: textOf(title) || wordsOf(value) });
  const branches = listOf(schema.oneOf ?? schema.anyOf);
  if (branches.length && branches.every((branch) => memberOf(branch, 'const') !== undefined)) {
    return branches.map((branch) => choice(memberOf(branch, 'const'), memberOf(branch, 'title')));
  }
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => choice(value));
  if (schema.const !== undefined) return [choice(schema.const)];
  if (typeOf(schema) === 'boolean') return [choice(true), choice(false)];
}

const BOUNDS = {
  minimum: '≥ %',
  exclusiveMinimum: '> %',
  maximum: '≤ %',
  exclusiveMaximum: '< %',
  minLength: 'length ≥ %',
  maxLength: 'length ≤ %',
  minItems: 'items ≥ %',
  maxItems: 'items ≤ %',
};

/** Such as `integer, ≥ 1`. */
export function summaryOf(schema: Schema) {
  const bounds = Object.entries(BOUNDS)
    .filter(([keyword]) => schema[keyword] !== undefined)
    .map(([keyword, words]) => words.replace('%', () => wordsOf(schema[keyword])));
  return [textOf(schema.format) ?? typeOf(schema), ...bounds].filter(Boolean).join(', ');
}
