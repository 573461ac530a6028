// The polyfill reads a form again only when a change can have reached it. `changes.test.mjs` judges what this finds.
import { add, call, cleanUp, context, find, names, next } from './kit.js';

const form = (name, body, attributes = '') =>
  `<form toolname="${name}" tooldescription="A form." ${attributes}>${body}</form>`;

/** How often a control was read, and its labels searched for, while `count` forms arrived one by one. */
async function workFor(count) {
  const work = { reads: 0, searches: 0 };
  for (let index = 0; index < count; index++) {
    const [input] = add(form(`f${index}`, '<label>A<input name="a"></label>'));
    Object.defineProperties(input, {
      required: { get: () => ++work.reads < 0 },
      labels: { get: () => [++work.searches].slice(1) },
    });
    await context.getTools();
  }
  return work;
}

/** Makes seeded changes, and returns the first after which the tools are not those of a fresh copy of the page. */
async function firstMissedChange() {
  let seed = 1;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  const id = () => pick(['a', 'b', 'c']);
  const markup = () =>
    pick([
      `<input name="${id()}" id="${id()}">`,
      `<input name="tied-${id()}" form="form-${id()}">`,
      `<input type="radio" name="r" value="${seed}" id="${id()}">`,
      `<label for="${id()}">${seed}</label>`,
      `<select name="s" id="${id()}"><option>${seed}</select>`,
      `<fieldset><input name="in-${id()}" form="form-${id()}"></fieldset>`,
    ]);
  const forms = ['a', 'b', 'c'].map((name) => form(name, '', `id="form-${name}"`));
  const page = add(`<div>${forms.join('')}</div>`);
  const any = (selector) => pick(page.querySelectorAll(selector));
  const holder = () => pick([page, any('form'), any('form,fieldset')]);
  const changes = [
    () => holder().insertAdjacentHTML(pick(['afterbegin', 'beforeend']), markup()),
    () => holder().insertAdjacentHTML('beforeend', markup()),
    () => any('input,select,label,option,fieldset')?.remove(),
    () => holder().append(any('input,select,label') ?? ''),
    () => any('input,select')?.setAttribute('id', id()),
    () => any('input,select')?.setAttribute('form', `form-${id()}`),
    () => any('label')?.setAttribute('for', id()),
    () => any('label,option')?.append('!'),
    () => any('fieldset,input')?.toggleAttribute('disabled'),
  ];
  const schemas = async () => JSON.stringify((await context.getTools()).map((tool) => tool.inputSchema));
  for (let step = 0; step < 400; step++) {
    const change = pick(changes);
    change();
    const followed = await schemas();
    page.parentNode.append(page);
    if (followed !== (await schemas())) return `step ${step}: ${change}`;
  }
  return null;
}

async function answerOfFormThatGoes(remove) {
  const element = add(form('f', '', 'toolautosubmit'));
  const response = Promise.withResolvers();
  element.onsubmit = (event) => {
    event.preventDefault();
    event.respondWith(response.promise);
  };
  await find('f');
  const result = call('f').catch((error) => error.message);
  await next(context, 'toolactivated');
  remove(element);
  response.resolve(await names());
  return result;
}

// Every form is read once more when the document has been parsed.
if (document.readyState !== 'complete') await next(window, 'load');
const found = {};
for (const [name, run] of Object.entries({
  few: () => workFor(20),
  many: () => workFor(200),
  missed: firstMissedChange,
  removed: () => answerOfFormThatGoes((element) => element.remove()),
  undescribed: () => answerOfFormThatGoes((element) => element.removeAttribute('tooldescription')),
})) {
  found[name] = await run().catch(String);
  cleanUp();
}
await fetch('/signal/results', { method: 'POST', body: JSON.stringify(found) });
