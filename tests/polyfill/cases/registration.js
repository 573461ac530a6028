import {
  aborter,
  context,
  equal,
  find,
  isNative,
  names,
  next,
  outcome,
  record,
  register,
  rejection,
  test,
  thrown,
} from '../page/kit.js';

const tool = { name: 't', description: 'A tool.', execute() {} };
const cyclic = {};
cyclic.self = cyclic;

test('modelContext is one EventTarget that cannot be constructed', () => {
  equal(
    [context === document.modelContext, context instanceof ModelContext, context instanceof EventTarget],
    [true, true, true],
  );
  equal([`${context}`, ModelContext.name, ModelContext.length], ['[object ModelContext]', 'ModelContext', 0]);
  equal(
    thrown(() => new ModelContext()),
    'TypeError',
  );
});

test('members have the attributes and receiver checks of Web IDL', async () => {
  for (const [name, length] of Object.entries({ registerTool: 1, getTools: 0, executeTool: 1 })) {
    const { value, writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(
      ModelContext.prototype,
      name,
    );
    equal([value.name, value.length, writable, enumerable, configurable], [name, length, true, true, true]);
    equal(await outcome(value.call({}, tool)), 'TypeError');
  }
  const { get, configurable } = Object.getOwnPropertyDescriptor(Document.prototype, 'modelContext');
  equal([configurable, thrown(() => get.call({}))], [true, 'TypeError']);
  equal(
    thrown(() => ModelContext.prototype.ontoolchange),
    'TypeError',
  );
  equal(
    thrown(() => SubmitEvent.prototype.agentInvoked),
    'TypeError',
  );
  equal(Object.getOwnPropertyDescriptor(window, 'ModelContext').enumerable, false);
});

test('the two tool events can be constructed', () => {
  for (const Interface of [ToolActivatedEvent, ToolCancelEvent]) {
    equal(
      [new Interface('x', { toolName: 5 }).toolName, new Interface('x').toolName, Interface.length],
      ['5', '', 1],
    );
    equal([Object.getPrototypeOf(Interface) === Event, thrown(() => new Interface())], [true, 'TypeError']);
  }
});

test('a handler attribute can be set, replaced and cleared', () => {
  const log = [];
  for (const handler of [() => log.push(1), () => log.push(2), null, 'text']) {
    context.ontoolcancel = handler;
    context.dispatchEvent(new Event('toolcancel'));
  }
  equal([log, context.ontoolcancel], [[1, 2], null]);
});

test('malformed arguments reject with TypeError', async () => {
  const changes = [
    { name: undefined },
    { description: undefined },
    { execute: 1 },
    { annotations: 1 },
    { name: Symbol() },
  ];
  const schemas = ['{}', null, cyclic, { toJSON() {} }, { big: 1n }].map((inputSchema) => ({ inputSchema }));
  for (const change of [...changes, ...schemas])
    equal(await outcome(context.registerTool({ ...tool, ...change })), 'TypeError');
  for (const options of [
    1,
    { signal: {} },
    { signal: null },
    { exposedTo: 'https://a.test' },
    { exposedTo: {} },
  ]) {
    equal(await outcome(context.registerTool(tool, options)), 'TypeError');
  }
  equal([await outcome(context.registerTool()), await names()], ['TypeError', []]);
});

test('names and descriptions are checked', async () => {
  for (const name of ['', 'a b', 'é', 'a\n', 'x'.repeat(129)])
    equal(await outcome(register(name)), 'InvalidStateError');
  for (const name of ['A-z_0.9', 'x'.repeat(128), '__proto__']) await register(name);
  equal(await outcome(register('empty', undefined, { description: '' })), 'InvalidStateError');
  await register('space', undefined, { description: ' ' });
});

test('checks run in order: name, schema, signal, origins', async () => {
  await register('taken');
  const options = { signal: AbortSignal.abort('stopped'), exposedTo: ['*'] };
  equal(await outcome(register('taken', undefined, { inputSchema: cyclic }, options)), 'InvalidStateError');
  equal(await outcome(register('free', undefined, { inputSchema: cyclic }, options)), 'TypeError');
  equal(await outcome(register('free', undefined, {}, options)), 'stopped');
});

test('a name taken by a schema toJSON is a duplicate', async () => {
  if (isNative) throw new Error('not attempted, since it would end the run');
  const inputSchema = { toJSON: () => register('twice') && {} };
  equal(await outcome(register('twice', undefined, { inputSchema })), 'InvalidStateError');
});

test('origins must be trustworthy', async () => {
  for (const url of [
    '*',
    '/',
    'about:blank',
    'http://a.test',
    'http://localhost.a.test',
    'http://127.0.0.1.a.test',
    'https://a:b',
  ]) {
    equal(await outcome(register('t', undefined, {}, { exposedTo: [url] })), 'SecurityError');
    equal(await outcome(names(url)), 'SecurityError');
  }
  const exposedTo = [
    'https://a.test/path',
    'http://localhost:1',
    'http://a.localhost',
    'http://[::1]',
    'http://127.0.0.2',
  ];
  await register('t', undefined, {}, { exposedTo });
});

test('toolchange fires once a change, after microtasks and before the promise', async () => {
  const log = record(context, 'toolchange');
  const event = next(context, 'toolchange');
  const both = [register('a').then(() => log.push('a')), register('b')];
  await Promise.resolve();
  equal(log, []);
  await Promise.all(both);
  equal(
    [log[0], log.length, (await event).bubbles, (await event).cancelable],
    ['toolchange', 3, false, false],
  );
});

test('aborting removes the tool, frees its name and rejects a pending registration', async () => {
  const controller = aborter();
  const pending = register('t', undefined, {}, { signal: controller.signal });
  controller.abort('stopped');
  const again = register('t', undefined, { title: 'Second' });
  equal(await rejection(pending), 'stopped');
  await again;
  equal((await find('t')).title, 'Second');
});

test("the page's own abort listener can neither keep a tool nor find its name taken", async () => {
  const controller = aborter();
  let again;
  controller.signal.addEventListener('abort', (event) => {
    event.stopImmediatePropagation();
    again = register('t', undefined, { title: 'Second' });
  });
  await register('t', undefined, {}, { signal: controller.signal });
  controller.abort();
  await again;
  equal((await find('t')).title, 'Second');
});

test("a refused registration's signal does not touch a later tool", async () => {
  const controller = aborter();
  await rejection(register('t', undefined, {}, { signal: controller.signal, exposedTo: ['*'] }));
  await register('t');
  controller.abort();
  equal(await names(), ['t']);
});

test('tools are listed in code-unit order', async () => {
  for (const name of ['a2', '_u', 'a10', 'Beta']) await register(name);
  equal(await names(), ['Beta', '_u', 'a10', 'a2']);
});

test('a listing is a fresh copy of what was registered', async () => {
  const inputSchema = { type: 'object' };
  await register('t', undefined, {
    title: 'a\ud800',
    inputSchema,
    annotations: { readOnlyHint: 1, debugging: true },
  });
  inputSchema.type = 'changed';
  (await find('t')).inputSchema.type = 'changed';
  const listed = await find('t');
  equal(
    [listed.title, listed.description, listed.inputSchema, listed.origin],
    ['a\ufffd', 'A tool.', { type: 'object' }, origin],
  );
  equal(listed.annotations, {
    consequentialHint: false,
    debugging: true,
    readOnlyHint: true,
    untrustedContentHint: false,
  });
  equal([listed.window === window, 'execute' in listed], [true, false]);
});

test('a Tool is a read-only interface with a source, and null for what is absent', async () => {
  await register('t');
  const listed = await find('t');
  equal(
    [listed instanceof Tool, listed.source === window, thrown(() => new Tool())],
    [true, true, 'TypeError'],
  );
  equal(
    [listed.title, listed.inputSchema === null, listed.outputSchema === null, listed.annotations === null],
    ['', true, true, true],
  );
  equal([Reflect.set(listed, 'name', 'x'), thrown(() => Tool.prototype.name)], [false, 'TypeError']);
});

test('outputSchema is checked and listed', async () => {
  equal(await outcome(register('t', undefined, { outputSchema: cyclic })), 'TypeError');
  await register('t', undefined, { outputSchema: { type: 'string' } });
  equal((await find('t')).outputSchema, { type: 'string' });
});

test('waitForToolsUntil takes a promise and does not hold up getTools', async () => {
  equal(context.waitForToolsUntil(new Promise(() => {})), undefined);
  equal([await names(), thrown(() => context.waitForToolsUntil())], [[], 'TypeError']);
});

test('a document without a window refuses everything', async () => {
  if (isNative) throw new Error('not attempted, since it would end the run');
  const inert = document.implementation.createHTMLDocument().modelContext;
  for (const refused of [inert.registerTool(tool), inert.getTools()])
    equal(await outcome(refused), 'InvalidStateError');
});
