// Which forms are tools, as the page changes.
import {
  add,
  context,
  equal,
  find,
  frame,
  names,
  next,
  outcome,
  record,
  register,
  test,
} from '../page/kit.js';

const form = (name, body = '') => `<form toolname="${name}" tooldescription="A form.">${body}</form>`;
const properties = async (name) => (await find(name)).inputSchema.properties;

async function change(action) {
  const changed = next(context, 'toolchange');
  action();
  await changed;
}

test('a form follows its tool attributes', async () => {
  const element = add(form('f'));
  await find('f');
  await change(() => element.setAttribute('tooltitle', 'Title'));
  equal((await find('f')).title, 'Title');
  await change(() => element.setAttribute('toolautosubmit', ''));
  await change(() => element.setAttribute('toolname', 'g'));
  await find('g');
  equal(await names(), ['g']);
  await change(() => element.removeAttribute('tooldescription'));
  equal(await names(), []);
});

test('a schema follows the controls, also those tied by the form attribute', async () => {
  const element = add('<form id="owner" toolname="f" tooldescription="A form."><input name="a"></form>');
  await find('f');
  await change(() => add('<input name="b" form="owner">'));
  equal(Object.keys(await properties('f')), ['a', 'b']);
  await change(() => element.a.toggleAttribute('required'));
  equal((await find('f')).inputSchema.required, ['a']);
  await change(() => element.a.remove());
  equal(Object.keys(await properties('f')), ['b']);
});

test('a schema follows options and label text', async () => {
  const element = add(form('f', '<label>Old<select name="s"><option>a</select></label>'));
  await find('f');
  element.s.add(new Option('b'));
  equal((await properties('f')).s.enum, ['a', 'b']);
  element.firstChild.firstChild.data = 'New';
  equal((await properties('f')).s.description, 'New');
  const fieldset = add(
    '<fieldset disabled><legend></legend><legend><input name="late"></legend></fieldset>',
    element,
  );
  equal(Object.keys(await properties('f')), ['s']);
  fieldset.firstChild.remove();
  equal(Object.keys(await properties('f')), ['s', 'late']);
});

test('getTools sees a form added a moment before', async () => {
  add(form('f'));
  equal(await names(), ['f']);
});

test('changes that leave the tool as it was fire nothing', async () => {
  const element = add(form('f', '<input name="a">'));
  await find('f');
  await names();
  const log = record(context, 'toolchange');
  element.a.value = 'typed';
  element.className = 'busy';
  add('<p>Text</p>', element);
  await names();
  equal(log, []);
});

test('the first form to claim a name keeps it', async () => {
  const [first, second] = [add(form('f', '<input name="first">')), add(form('f'))];
  equal(Object.keys(await properties('f')), ['first']);
  equal(await outcome(register('f')), 'InvalidStateError');
  first.remove();
  equal(await names(), []);
  second.setAttribute('toolname', 'g');
  await find('g');
});

test("removing a form that lost its name to a script leaves the script's tool", async () => {
  await register('taken');
  const loser = add(form('taken'));
  add(form('last'));
  await find('last');
  loser.remove();
  equal(await names(), ['last', 'taken']);
});

test('a lone control without a name is not a parameter', async () => {
  add(form('f', '<input>'));
  equal(await properties('f'), {});
});

test('a form that replaces another of the same name takes over', async () => {
  const old = add(form('f', '<input name="old">'));
  await find('f');
  await change(() => {
    old.outerHTML = form('f', '<input name="new">');
  });
  equal(Object.keys(await properties('f')), ['new']);
});

test('forms in open and closed shadow roots come and go with their hosts', async () => {
  const hosts = [add('<div></div>'), document.createElement('div')];
  hosts[0].attachShadow({ mode: 'open' }).innerHTML = form('open');
  hosts[1].attachShadow({ mode: 'closed' }).innerHTML = form('closed');
  await find('open');
  equal(await names(), ['open']);
  hosts[0].parentNode.append(hosts[1]);
  await find('closed');
  for (const host of hosts) host.remove();
  equal(await names(), []);
});

test('a form in a closed shadow root that the parser made is a tool', async () => {
  add('<div></div>').setHTMLUnsafe(
    `<div><template shadowrootmode="closed">${form('closed')}</template></div>${form('last')}`,
  );
  await find('last');
  equal(await names(), ['closed', 'last']);
});

test('a form adopted from a frame moves to its new document', async () => {
  const child = await frame();
  const element = add(form('f'), child.view.document.body);
  equal((await find('f')).window === child.view, true);
  add('<div></div>').append(element);
  equal([(await find('f')).window === window, await names()], [true, ['f']]);
});
