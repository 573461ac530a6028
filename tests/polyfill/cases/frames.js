// Frames of one origin.
import {
  add,
  after,
  call,
  context,
  equal,
  find,
  forever,
  frame,
  HOME,
  listen,
  names,
  next,
  outcome,
  register,
  rejection,
  test,
} from '../page/kit.js';

const tool = { name: 'inner', description: 'A tool.', execute: () => 'inner' };

test('parents, children and siblings of one origin share their tools', async () => {
  const [left, right] = [await frame(), await frame()];
  await register('outer', () => 'outer');
  await left.run((kit) => kit.register('inner', () => 'inner'));
  equal(
    [await names(), await call('inner'), (await find('inner')).window === left.view],
    [['inner', 'outer'], 'inner', true],
  );
  equal(await right.run(async (kit) => [await kit.call('inner'), await kit.call('outer')]), [
    'inner',
    'outer',
  ]);
  equal(await left.view.document.modelContext.executeTool(await find('outer')), 'outer');
});

test('two frames may use one name', async () => {
  const child = await frame();
  await register('t', () => 'outer');
  await child.run((kit) => kit.register('t', () => 'inner'));
  const results = await Promise.all((await context.getTools()).map((tool) => context.executeTool(tool)));
  equal(results.sort(), ['inner', 'outer']);
});

test('toolchange reaches parents before children', async () => {
  const inner = (await frame()).view.document.modelContext;
  const log = [];
  listen(inner, 'toolchange', () => log.push('child'));
  listen(context, 'toolchange', () => log.push('parent'));
  await inner.registerTool(tool);
  equal(log, ['parent', 'child']);
});

test('a frame inside a closed shadow root takes part', async () => {
  const child = await frame(HOME, { holder: add('<div></div>').attachShadow({ mode: 'closed' }) });
  await child.run((kit) => kit.register('inner'));
  equal(await call('inner'), 'ok');
});

test('a blank frame has the API without loading a script', async () => {
  await add('<iframe></iframe>').contentDocument.modelContext.registerTool(tool);
  equal(await names(), ['inner']);
});

test("a removed frame's tools go", async () => {
  const child = await frame();
  const inner = child.view.document.modelContext;
  await inner.registerTool(tool);
  const listed = await find('inner');
  child.element.remove();
  equal([await names(), await outcome(context.executeTool(listed))], [[], 'InvalidStateError']);
});

test("a removed frame's context refuses everything", async () => {
  const child = await frame();
  const inner = child.view.document.modelContext;
  child.element.remove();
  for (const refused of [inner.registerTool(tool), inner.getTools()]) {
    equal(await Promise.race([outcome(refused), names().then(() => 'pending')]), 'InvalidStateError');
  }
});

test('a call fails when its owner is removed or navigates', async () => {
  for (const leave of [
    (element) => element.remove(),
    (element) => element.contentWindow.location.replace('/frame.html?next'),
  ]) {
    const child = await frame();
    await child.run((kit) => kit.register('inner', kit.forever));
    const result = rejection(call('inner'));
    await next(child.view.document.modelContext, 'toolactivated');
    leave(child.element);
    await result;
  }
});

test('an unloaded owner gives AbortError and a null source', async () => {
  const child = await frame();
  await child.run((kit) => kit.register('inner', kit.forever));
  const listed = await find('inner');
  const result = outcome(context.executeTool(listed));
  child.view.location.replace('/frame.html?next');
  equal([await result, listed.source === null], ['AbortError', true]);
});

test('removing the caller cancels its call', async () => {
  const child = await frame();
  await register('outer', forever);
  child.run((kit) => kit.call('outer'));
  await next(context, 'toolactivated');
  child.element.remove();
  await next(context, 'toolcancel');
});

test('a popup is outside the tree', async () => {
  const popup = open('/frame.html');
  after(() => popup.close());
  await next(popup, 'load');
  await popup.document.modelContext.registerTool(tool);
  equal(await names(), []);
  await rejection(context.executeTool((await popup.document.modelContext.getTools())[0]));
});

test('allow="tools \'none\'" denies a frame of the same origin', async () => {
  const child = await frame(HOME, { allow: "camera; tools 'none'" });
  equal(await child.run((kit) => kit.outcome(kit.register('t'))), 'NotAllowedError');
});

test('the Permissions-Policy header denies a document', async () => {
  const child = await frame(HOME, { path: '/denied.html' });
  equal(await child.run((kit) => kit.outcome(kit.register('t'))), 'NotAllowedError');
});

test('a tool with an opaque origin is listed but cannot be run', async () => {
  const child = await frame(HOME, { sandbox: 'allow-scripts', allow: 'tools *' });
  equal(
    await child.run((kit) => kit.register('t').then(() => kit.outcome(kit.call('t')))),
    'NotSupportedError',
  );
});
