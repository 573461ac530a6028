import {
  aborter,
  add,
  call,
  context,
  equal,
  find,
  listen,
  next,
  record,
  rejection,
  test,
  thrown,
} from '../page/kit.js';

const form = (body, attributes = 'toolautosubmit', holder = undefined) =>
  add(`<form toolname="f" tooldescription="A form." ${attributes}>${body}</form>`, holder);

function respond(element, produce = () => 'done') {
  listen(element, 'submit', (event) => {
    event.preventDefault();
    event.respondWith(Promise.resolve(produce(event)));
  });
}

/** Starts a call and waits until the form has been filled. */
async function start(input, options) {
  const result = call('f', input, options);
  result.catch(() => {});
  await next(context, 'toolactivated');
  return { result };
}

test('a call fills, fires events, submits and then fires toolactivated', async () => {
  const element = form(
    '<input name="a"><input name="b" value="kept"><button disabled></button><button id="go"></button>',
  );
  const log = record(element, 'input', 'change', 'submit');
  listen(context, 'toolactivated', () => log.push('toolactivated'));
  respond(element, (event) => [event.agentInvoked, event.submitter.id, element.a.value, element.b.value]);
  equal(await call('f', { a: 'x' }), '[true,"go","x","kept"]');
  equal(log, ['input', 'change', 'submit', 'toolactivated']);
});

test('filling fires trusted events', async () => {
  const element = form('<input name="a">');
  respond(element);
  const [event] = await Promise.all([next(element, 'input'), call('f', { a: 'x' })]);
  equal(event.isTrusted, true);
});

test("filling goes past an element's own value setter", async () => {
  const element = form('<input name="a">');
  Object.defineProperty(element.a, 'value', { set() {} });
  respond(element, () => new FormData(element).get('a'));
  equal(await call('f', { a: 'x' }), 'x');
});

test("controls named after a form's members do no harm", async () => {
  const members = ['elements', 'submit', 'requestSubmit', 'getAttribute', 'name', 'id', 'matches', 'action'];
  respond(form(members.map((name) => `<input name="${name}">`).join('')));
  equal(await call('f', { elements: 'x' }), 'done');
});

test('bad input fills nothing, and failed validation submits nothing', async () => {
  const element = form('<input name="a"><input name="n" type="number" min="5">');
  const log = record(element, 'submit');
  listen(element.n, 'invalid', () => log.push('invalid'));
  await rejection(call('f', { a: 'x', unknown: 1 }));
  await rejection(call('f', { a: 'x', n: 'many' }));
  equal(element.a.value, '');
  await rejection(call('f', { n: 1 }));
  equal([element.n.value, log], ['1', ['invalid']]);
});

test('a refusal is an OperationError that says what was wrong', async () => {
  const element = form('<input name="n" type="number" min="5">');
  const says = async (result, pattern) => {
    const { name, message } = await rejection(result);
    equal([name, pattern.test(message) || message], ['OperationError', true]);
  };
  await says(call('f', { x: 1 }), /parameter "x"/);
  await says(call('f', { n: 'many' }), /Invalid value "many" for parameter n/);
  await says(call('f', { n: 1 }), /validation failed: n: ./);
  listen(element, 'input', () => element.remove());
  await says(call('f', { n: 6 }), /definition was updated/);
});

test('without toolautosubmit the button takes focus and the call waits for a submission', async () => {
  const element = form('<input name="a" required><button></button>', '');
  respond(element, (event) => [event.agentInvoked, element.a.value]);
  const { result } = await start();
  equal(document.activeElement === element.lastChild, true);
  element.a.value = 'typed';
  element.lastChild.click();
  equal(await result, '[true,"typed"]');
});

test('a person may correct a waiting form after failing its validation', async () => {
  const element = form('<input name="a" required><button></button>', '');
  respond(element);
  const { result } = await start();
  element.lastChild.click();
  element.a.value = 'typed';
  element.lastChild.click();
  equal(await result, 'done');
});

test('without toolautosubmit or a button the call fails', async () => {
  form('<input name="a">', '');
  await rejection(call('f', { a: 'x' }));
});

test('the active form and its button match :tool-form-active and :tool-submit-active', async () => {
  const element = form('<button></button>', '');
  await start();
  equal(
    [element.matches(':tool-form-active'), element.firstChild.matches(':tool-submit-active')],
    [true, true],
  );
});

test('one selector styles the active form everywhere, until the call ends', async () => {
  add(
    '<style>:is(:tool-form-active, [data-tool-form-active]), :is(:tool-submit-active, [data-tool-submit-active]) { order: 1 }</style>',
  );
  const element = form('<button></button>', '');
  const orders = () => [element, element.firstChild].map((part) => getComputedStyle(part).order);
  respond(element);
  const { result } = await start();
  equal(orders(), ['1', '1']);
  element.requestSubmit();
  await result;
  equal(orders(), ['0', '0']);
});

test("after a cancel the values stay and the next submission is a person's", async () => {
  const element = form('<input name="a"><button></button>', '');
  const controller = aborter();
  await start({ a: 'x' }, { signal: controller.signal });
  controller.abort();
  await next(context, 'toolcancel');
  let seen;
  listen(element, 'submit', (event) => {
    event.preventDefault();
    seen = [event.agentInvoked, thrown(() => event.respondWith(Promise.resolve('x')))];
  });
  element.requestSubmit();
  equal([element.a.value, seen], ['x', [false, 'InvalidStateError']]);
});

test('respondWith needs preventDefault first and a running dispatch, and the last one wins', async () => {
  const element = form('');
  const errors = [];
  listen(element, 'submit', (event) => {
    errors.push(thrown(() => event.respondWith(Promise.resolve('early'))));
    event.preventDefault();
    event.respondWith(Promise.resolve('first'));
    event.respondWith(Promise.resolve('last'));
  });
  const [event, result] = await Promise.all([next(element, 'submit'), call('f')]);
  errors.push(thrown(() => event.respondWith(Promise.resolve('late'))));
  equal([result, errors], ['last', ['InvalidStateError', 'InvalidStateError']]);
});

test('preventDefault alone, or a rejected response, fails the call', async () => {
  const element = form('');
  listen(element, 'submit', (event) => event.preventDefault());
  await rejection(call('f'));
  respond(element, () => Promise.reject(new Error('secret')));
  equal((await rejection(call('f'))).message.includes('secret'), false);
});

test('a submission that navigates resolves with null, also through submit()', async () => {
  add('<iframe name="landing"></iframe>');
  const element = form('', 'toolautosubmit action="/bare.html" target="landing"');
  equal(await call('f'), null);
  listen(element, 'submit', (event) => {
    event.preventDefault();
    element.submit();
  });
  equal(await call('f'), null);
});

test('a reset cancels the call unless it is prevented', async () => {
  const element = form('<button></button>', '');
  respond(element);
  const first = await start();
  element.reset();
  await rejection(first.result);
  listen(element, 'reset', (event) => event.preventDefault());
  const second = await start();
  element.reset();
  element.requestSubmit();
  equal(await second.result, 'done');
});

test('removing or redefining the form cancels a call that waits', async () => {
  const changes = [
    (element) => element.setAttribute('toolname', 'g'),
    (element) => add('<input name="a">', element),
    () => {},
  ];
  for (const change of changes) {
    const element = form('<button></button>', '');
    const { result } = await start();
    change(element);
    if (change.length === 0) element.remove();
    await rejection(result);
    element.remove();
  }
});

test('a handler may remove its form after responding', async () => {
  const element = form('');
  respond(element);
  listen(element, 'submit', () => element.remove());
  equal(await call('f'), 'done');
});

test('options and labels that change in answer to filling do not cancel the call', async () => {
  const element = form('<label>Land<input name="land"></label><select name="city"></select>');
  listen(element.land, 'change', () => {
    element.city.add(new Option('Oslo'));
    element.firstChild.firstChild.data = 'Land (chosen)';
  });
  respond(element, () => element.city.value);
  equal(await call('f', { land: 'Norway' }), 'Oslo');
});

test('a second call takes the form, and the first is told', async () => {
  const element = form('<input name="a"><button></button>', '');
  respond(element, () => element.a.value);
  let told = false;
  (await start({ a: 'first' })).result.catch(() => {
    told = true;
  });
  const { result } = await start({ a: 'second' });
  element.requestSubmit();
  equal([await result, told], ['second', true]);
});

test('a form in a closed shadow root can be called', async () => {
  const element = form(
    '<input name="a"><button></button>',
    '',
    add('<div></div>').attachShadow({ mode: 'closed' }),
  );
  respond(element, () => element.a.value);
  await find('f');
  const { result } = await start({ a: 'x' });
  element.lastChild.click();
  equal(await result, 'x');
});
