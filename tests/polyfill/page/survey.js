// Observations that have no expected value of their own: the test compares them with native Chromium's.
import { add, call, cleanUp, context, find, frame, HOME, listen } from './kit.js';
import { randomForm } from './random-forms.js';

const RANDOM_FORMS = 400;

const CONTROLS = {
  text: '<input name="x" value="1">',
  email: '<input name="x" type="email" value="a">',
  textarea: '<textarea name="x"></textarea>',
  hidden: '<input name="x" type="hidden" toolparamdescription="Hidden">',
  undescribed: '<input name="x" type="hidden">',
  readonly: '<input name="x" readonly>',
  number: '<input name="x" type="number">',
  range: '<input name="x" type="range" max="10">',
  date: '<input name="x" type="date" value="2000-01-01">',
  time: '<input name="x" type="time" value="01:00">',
  month: '<input name="x" type="month" value="2000-01">',
  checkbox: '<input name="x" type="checkbox">',
  ticked: '<input name="x" type="checkbox" checked>',
  boxes: '<input name="x" type="checkbox" value="a"><input name="x" type="checkbox" value="1" checked>',
  radios: '<input name="x" type="radio" value="a"><input name="x" type="radio" value="1" checked>',
  select: '<select name="x"><option>1<option>a<option disabled>true</select>',
  multiple: '<select name="x" multiple><option selected>1<option>a</select>',
};
const VALUES = [
  'a',
  '',
  ' ',
  '1',
  'true',
  'FALSE',
  'yes',
  '2027-01-31',
  '2027-02',
  '09:30',
  0,
  1,
  2,
  1.5,
  40,
  true,
  null,
  {},
  [],
  ['a'],
  ['a', 1],
  ['a', 'a'],
  ['z'],
];

async function fills() {
  const found = {};
  for (const [kind, html] of Object.entries(CONTROLS)) {
    const form = add(
      `<form toolname="${kind}" tooldescription="Fill" toolautosubmit novalidate>${html}</form>`,
    );
    let events;
    for (const type of ['input', 'change']) listen(form, type, () => events.push(type));
    listen(form, 'submit', (event) => {
      event.preventDefault();
      event.respondWith(Promise.resolve(new FormData(form).getAll('x')));
    });
    for (const x of VALUES) {
      form.reset();
      events = [];
      const sent = await call(kind, { x }).catch(() => 'refused');
      found[`${kind} ${JSON.stringify(x)}`] = [sent, ...events].join(' ');
    }
    cleanUp();
  }
  return found;
}

async function definitions() {
  const tools = await context.getTools();
  cleanUp();
  return tools.map(({ name, title, description, inputSchema }) => ({
    name,
    title,
    description,
    inputSchema,
  }));
}

export async function survey() {
  await frame(HOME, { path: '/controls.html' });
  await find('duplicate');
  const controls = await definitions();
  const html = Array.from({ length: RANDOM_FORMS }, (_, seed) => randomForm(seed));
  add(html.join(''));
  await find(`random${RANDOM_FORMS - 1}`);
  const random = (await definitions()).map(({ name, inputSchema }) => ({
    html: html[name.slice('random'.length)],
    inputSchema,
  }));
  return { controls, random, fills: await fills() };
}
