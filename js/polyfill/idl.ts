// The argument conversions that Web IDL does before a method's own steps.

/** Only holders of this can construct the interfaces that have no constructor. */
export const INTERNAL = {};

export function expect(condition: unknown, message: string): asserts condition {
  if (!condition) throw new TypeError(message);
}

export function refuse(name: string, message: string): never {
  throw new DOMException(message, name);
}

export const isObject = (value: unknown): value is object => Object(value) === value;

export const expectObject = (value: unknown): void => expect(isObject(value), 'Expected an object');

export function toDictionary<Shape extends object>(value: Shape | null | undefined): Partial<Shape> {
  expectObject(value ?? {});
  return value ?? {};
}

/** The copy follows the original, from any realm, and no listener on the original can silence it. */
export const toSignal = (value: AbortSignal | undefined): AbortSignal | undefined =>
  value === undefined ? value : AbortSignal.any([value]);

export function toStrings(value: Iterable<unknown> = []): string[] {
  expectObject(value);
  return [...value].map((item) => `${item}`);
}

export function toJson(value: unknown): string {
  const text = JSON.stringify(value);
  expect(text, 'Expected a JSON value');
  return text;
}

/** Adds getters and methods with the attributes that a built-in prototype's have. */
export function extend<Target extends object>(target: Target, members: object & ThisType<Target>): void {
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(members));
}
