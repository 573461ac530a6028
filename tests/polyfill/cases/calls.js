import {
  aborter,
  call,
  context,
  equal,
  find,
  forever,
  listen,
  next,
  outcome,
  record,
  register,
  rejection,
  test,
} from '../page/kit.js';

test('execute runs in a later task, with a copy of the input, a signal and no receiver', async () => {
  let seen;
  await register('t', function (input, { signal }) {
    seen = [this === undefined, input, signal instanceof AbortSignal, signal.aborted];
    return 'ok';
  });
  const result = context.executeTool(await find('t'), { when: new Date(0), dropped: undefined });
  await Promise.resolve();
  equal(seen, undefined);
  await result;
  equal(seen, [true, { when: '1970-01-01T00:00:00.000Z' }, true, false]);
});

test('input defaults to an object, may be an array, and is nothing else', async () => {
  await register('t', (input) => input);
  equal([await call('t'), await call('t', [1])], ['{}', '[1]']);
  for (const input of ['{}', null, 1, { big: 1n }, { toJSON() {} }])
    equal(await outcome(call('t', input)), 'TypeError');
  for (const tool of [undefined, 't', { name: 't' }])
    equal(await outcome(context.executeTool(tool)), 'TypeError');
});

test('a string result has no added quotes, and others are JSON', async () => {
  await register('t', async ({ value }) => value);
  const results = [];
  for (const value of ['hi', '', 42, true, null, { a: [1] }]) results.push(await call('t', { value }));
  equal(results, ['hi', 'Operation succeeded', '42', 'true', 'null', '{"a":[1]}']);
});

test("a tool's error reaches neither the caller nor window.onerror", async () => {
  const errors = record(window, 'error', 'unhandledrejection');
  await register('throws', () => {
    throw new Error('secret');
  });
  await register('rejects', () => Promise.reject(new Error('secret')));
  await register('unserializable', () => ({ big: 1n }));
  for (const name of ['throws', 'rejects', 'unserializable']) {
    const error = await rejection(call(name));
    equal([error instanceof DOMException, error.message.includes('secret')], [true, false]);
  }
  equal(errors, []);
});

test('failures are named OperationError, DataError and NotFoundError', async () => {
  const controller = aborter();
  await register('t', () => Promise.reject(), {}, { signal: controller.signal });
  const tool = await find('t');
  equal(await outcome(context.executeTool(tool)), 'OperationError');
  equal(await outcome(context.executeTool(tool, { toJSON: () => 1 })), 'DataError');
  controller.abort();
  equal(await outcome(context.executeTool(tool)), 'NotFoundError');
});

test('an undefined result is a failure', async () => {
  await register('t', () => {});
  equal(await outcome(call('t')), 'OperationError');
});

test('a Tool stands for one registration and cannot be copied', async () => {
  const controller = aborter();
  await register('t', undefined, {}, { signal: controller.signal });
  const tool = await find('t');
  controller.abort();
  await register('t');
  equal(await outcome(context.executeTool(tool)), 'NotFoundError');
  equal(await outcome(context.executeTool({ ...(await find('t')) })), 'TypeError');
});

test('a call carries on when its tool is removed', async () => {
  const controller = aborter();
  const execute = async (_input, { signal }) => {
    controller.abort();
    await next(context, 'toolchange');
    return signal.aborted;
  };
  await register('t', execute, {}, { signal: controller.signal });
  equal(await call('t'), 'false');
});

test('cancelling rejects, then aborts the tool, then fires toolcancel', async () => {
  const log = record(context, 'toolactivated', 'toolcancel');
  await register('t', async (_input, { signal }) => {
    log.push('execute');
    signal.onabort = () => log.push(signal.reason.name);
    await next(signal, 'abort');
    return 'late';
  });
  const controller = aborter();
  const result = call('t', {}, { signal: controller.signal }).catch((reason) => log.push(reason));
  const activated = await next(context, 'toolactivated');
  controller.abort('stopped');
  const [cancelled] = await Promise.all([next(context, 'toolcancel'), result]);
  equal(log, ['execute', 'toolactivated', 'stopped', 'AbortError', 'toolcancel']);
  equal([activated instanceof ToolActivatedEvent, cancelled instanceof ToolCancelEvent], [true, true]);
  equal(
    [activated.toolName, cancelled.toolName, activated.bubbles, cancelled.cancelable],
    ['t', 't', false, false],
  );
});

test('a signal that is already aborted rejects at once and runs nothing', async () => {
  const log = record(context, 'toolactivated');
  await register('t');
  context
    .executeTool(await find('t'), {}, { signal: AbortSignal.abort('stopped') })
    .catch((reason) => log.push(reason));
  await Promise.resolve();
  equal(log, ['stopped']);
});

test('a call cancelled straight away still starts and is told', async () => {
  const told = Promise.withResolvers();
  await register('t', (_input, { signal }) => next(signal, 'abort').then(told.resolve).then(forever));
  const controller = aborter();
  const result = context.executeTool(await find('t'), {}, { signal: controller.signal });
  controller.abort();
  equal(await outcome(result), 'AbortError');
  await told.promise;
});

test('calls overlap and are cancelled one by one', async () => {
  const release = Promise.withResolvers();
  await register('t', (_input, { signal }) => release.promise.then(() => signal.aborted));
  const controller = aborter();
  const tool = await find('t');
  const results = [
    outcome(context.executeTool(tool, {}, { signal: controller.signal })),
    context.executeTool(tool),
  ];
  controller.abort();
  listen(context, 'toolcancel', release.resolve);
  equal(await Promise.all(results), ['AbortError', 'false']);
});

test('aborting after the result cancels nothing', async () => {
  const log = record(context, 'toolcancel');
  await register('t');
  const controller = aborter();
  await call('t', {}, { signal: controller.signal });
  controller.abort();
  await call('t');
  equal(log, []);
});
