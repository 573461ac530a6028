// Forms made from a seed, so that every browser is given the same ones.

const TYPES =
  `text email url tel password search bogus number number range range date time datetime-local month week
  color checkbox checkbox checkbox radio radio radio hidden file submit reset button image NUMBER`.split(
    /\s+/,
  );
const NUMBERS = [
  '0',
  '1',
  '2',
  '-4',
  '10',
  '0.5',
  '0.1',
  '0.3',
  '.25',
  '1e2',
  '59',
  '60',
  '90',
  'any',
  'x',
  '',
  ' 3',
  '+1',
  '5.',
];
const TEXTS = ['Alpha', ' padded ', 'two  spaces', 'año', '', ' ', 'a\nb', '\u00a0hard\u00a0'];
const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', ' a', 'elements', 'action', 'name', 'x[]'];
const PATTERNS = ['[A-Z]+', '[', '', '\\d{3}', '[\\w-]', 'a|b', 'a)(b'];

export function randomForm(seed) {
  let state = seed * 7919;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % limit;
  };
  const pick = (items) => items[below(items.length)];
  const maybe = (odds, name, values = ['']) => (below(odds) ? '' : ` ${name}="${pick(values)}"`);
  const several = (limit, make) => Array.from({ length: below(limit) }, make).join('');
  let ids = 0;

  const common = () =>
    [
      maybe(4, 'required'),
      maybe(9, 'disabled'),
      maybe(7, 'readonly'),
      maybe(5, 'multiple'),
      maybe(4, 'toolparamdescription', TEXTS),
      maybe(5, 'aria-description', TEXTS),
      maybe(4, 'pattern', PATTERNS),
      ...['min', 'max', 'step', 'value'].map((name) => maybe(2, name, NUMBERS)),
    ].join('');
  const option = () => `<option${maybe(2, 'value', TEXTS)}${maybe(6, 'disabled')}>${pick(TEXTS)}</option>`;
  const labelled = (open, rest = '') => {
    const id = `c${seed}-${ids++}`;
    const control = `<${open} id="${id}"${common()}>${rest}`;
    if (!below(3)) return `<label>${pick(TEXTS)}<b>${pick(TEXTS)}</b>${control}${pick(TEXTS)}</label>`;
    return several(3, () => `<label for="${id}">${pick(TEXTS)}</label>`) + control;
  };
  const part = (depth) => {
    const name = ` name="${pick(NAMES)}"`;
    const type = pick(TYPES);
    const kind = below(12);
    if (kind === 0) return labelled(`textarea${name}`, 'text</textarea>');
    if (kind === 1) return labelled(`button${name}`, 'Go</button>');
    if (kind === 2) return `<output${name}></output>`;
    if (kind <= 4)
      return labelled(
        `select${name}`,
        `${several(4, option)}<optgroup>${several(2, option)}</optgroup></select>`,
      );
    if (kind === 5 && depth < 2) {
      const attributes =
        maybe(2, 'toolparamdescription', TEXTS) + maybe(6, 'disabled') + maybe(6, 'name', NAMES);
      return `<fieldset${attributes}><legend>${part(2)}</legend>${several(4, () => part(depth + 1))}</fieldset>`;
    }
    const input = () => labelled(`input type="${type}"${name}`);
    return input() + (/radio|checkbox/.test(type) ? several(3, input) : '');
  };
  return `<form toolname="random${seed}" tooldescription="Random">${several(7, () => part(0))}</form>`;
}
