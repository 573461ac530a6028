// The polyfill in pages that make life hard, and under other people's code.
import {
  add,
  call,
  equal,
  find,
  frame,
  HOME,
  isNative,
  names,
  next,
  OTHER,
  record,
  test,
} from '../page/kit.js';

async function load(view, path) {
  const script = Object.assign(view.document.createElement('script'), { src: path });
  view.document.head.append(script);
  await next(script, 'load');
}

test('a strict CSP with Trusted Types is not violated', async () => {
  const { view } = await frame(HOME, { path: '/strict.html' });
  view.document.forms[0].addEventListener('submit', (event) => {
    event.preventDefault();
    event.respondWith(Promise.resolve('done'));
  });
  equal(await call('strict', { a: 1 }), 'done');
  // Violations are reported in order, so this one comes after any of the polyfill's.
  const reported = next(view, 'securitypolicyviolation');
  view.fetch('/blocked').catch(() => {});
  await reported;
  equal([...view.violations], ['connect-src']);
});

test('loading it again, in any build, changes nothing', async () => {
  const child = await frame();
  const { view } = child;
  await child.run((kit) => kit.register('t'));
  const parts = () => [view.document.modelContext, view.ModelContext, view.Element.prototype.attachShadow];
  const before = parts();
  const errors = record(view, 'error');
  for (const path of ['/polyfill.js', '/polyfill-core.js']) await load(view, path);
  await child.run(() => import('/polyfill.mjs').then(() => {}));
  equal(
    [parts().map((part, index) => part === before[index]), errors, await names()],
    [[true, true, true], [], ['t']],
  );
});

test('every build installs by itself', async () => {
  for (const path of ['/polyfill.mjs', '/polyfill-core.mjs', '/polyfill-core.js']) {
    const child = await frame(HOME, { path: '/bare.html' });
    if (path.endsWith('.js')) await load(child.view, path);
    else await child.run((_kit, path) => import(path).then(() => {}), path);
    const context = child.view.document.modelContext;
    await context.registerTool({ name: 't', description: 'A tool.', execute: (input) => input });
    equal(await context.executeTool((await context.getTools())[0], { a: 1 }), '{"a":1}');
    child.element.remove();
  }
});

test('a page may take the names of globals for itself', async () => {
  const { view } = await frame(HOME, { path: '/shadowing.html' });
  await (await frame(OTHER, { allow: 'tools' })).run((kit) =>
    kit.register('far', undefined, {}, { exposedTo: [kit.HOME] }),
  );
  equal(await view.exercise(OTHER), ['far', 'ok', 'form', 'x', 'script', 'script'].concat(HOME));
});

test('it follows a window from its blank document to the next', async () => {
  if (isNative) throw new Error('not attempted, since it would make the run unreliable');
  const element = add('<iframe src="/hold/page"></iframe>');
  const view = element.contentWindow;
  const blank = view.document;
  view.eval(await (await fetch('/polyfill.js')).text());
  await blank.modelContext.registerTool({ name: 'blank', description: 'A tool.', execute() {} });
  await Promise.all([next(element, 'load'), fetch('/release-page')]);
  await find('arrived');
  equal([await names(), view.document === blank], [['arrived'], false]);
});

test('usewebmcp works under React StrictMode', async () => {
  const { mount } = await import('/hook.js');
  const holder = add('<div></div>');
  const unmount = mount(holder);
  await find('add');
  equal(
    [await names(), JSON.parse(await call('add', { amount: 2 })).structuredContent],
    [['add'], { total: 2 }],
  );
  unmount();
  equal(await names(), []);
});
