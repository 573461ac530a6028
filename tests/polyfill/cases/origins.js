// Frames of other origins, honest and not.
import {
  aborter,
  add,
  after,
  context,
  equal,
  find,
  forever,
  frame,
  HOME,
  listen,
  names,
  next,
  OTHER,
  record,
  register,
  rejection,
  runIn,
  THIRD,
  test,
} from '../page/kit.js';

const allowed = (origin, options) => frame(origin, { allow: 'tools', ...options });
const expose = (child, name, ...exposedTo) =>
  child.run(
    (kit, name, exposedTo) =>
      kit.register(name, (input) => input, { inputSchema: { type: 'object' } }, { exposedTo }),
    name,
    exposedTo,
  );

test('a tool crosses origins only with exposedTo and fromOrigins', async () => {
  const child = await allowed(OTHER);
  await expose(child, 'private');
  await expose(child, 'theirs', THIRD);
  await expose(child, 'ours', `${HOME}/any/path`);
  await register('own');
  equal([await names(), await names(THIRD), await names(OTHER)], [['own'], ['own'], ['ours', 'own']]);
  const tool = await find('ours', OTHER);
  equal([tool.origin, tool.window === child.view, tool.inputSchema], [OTHER, true, { type: 'object' }]);
  equal(await context.executeTool(tool, { a: 1 }), '{"a":1}');
});

test('a child calls its parent and its sibling across origins', async () => {
  const [left, right] = [await allowed(OTHER), await allowed(THIRD)];
  await register('outer', () => 'outer', {}, { exposedTo: [THIRD] });
  await expose(left, 'left', THIRD);
  const callBoth = async ({ context, HOME, OTHER }) =>
    Promise.all(
      (await context.getTools({ fromOrigins: [HOME, OTHER] })).map((tool) => context.executeTool(tool)),
    );
  equal(await right.run(callBoth), ['{}', 'outer']);
});

test('toolchange crosses to the origins that a tool is exposed to, and no others', async () => {
  const child = await allowed(OTHER);
  const log = record(context, 'toolchange');
  await expose(child, 'private');
  await Promise.all([next(context, 'toolchange'), expose(child, 'ours', HOME)]);
  await Promise.all([next(context, 'toolchange'), child.run((kit) => kit.cleanUp())]);
  equal([await names(OTHER), log.length], [[], 2]);
});

test('the allow attribute decides, by keyword or by origin', async () => {
  const verdicts = {
    '': false,
    toolsx: false,
    "tools 'self'": false,
    [`tools ${THIRD}`]: false,
    'tools *': true,
    [`camera; tools ${OTHER}`]: true,
    "tools 'src'": true,
  };
  for (const [allow, isAllowed] of Object.entries(verdicts)) {
    const child = await frame(OTHER, { allow });
    const found = await child.run(async (kit) => [
      await kit.outcome(kit.register('t')),
      await kit.outcome(kit.names()),
    ]);
    equal([allow, found], [allow, Array(2).fill(isAllowed ? 'resolved' : 'NotAllowedError')]);
  }
});

test('permission must be passed down at every level', async () => {
  const nest = async (kit) => {
    const inner = await kit.frame(kit.THIRD, { allow: 'tools' });
    return inner.run((kit) => kit.outcome(kit.register('deep', undefined, {}, { exposedTo: [kit.HOME] })));
  };
  equal([await (await frame(OTHER)).run(nest), await names(THIRD)], ['NotAllowedError', []]);
  equal([await (await allowed(OTHER)).run(nest), await names(THIRD)], ['resolved', ['deep']]);
});

test('a frame of another origin inside a shadow root takes part', async () => {
  await expose(
    await allowed(OTHER, { holder: add('<div></div>').attachShadow({ mode: 'closed' }) }),
    'ours',
    HOME,
  );
  equal(await context.executeTool(await find('ours', OTHER)), '{}');
});

async function startEndlessCall(options) {
  const child = await allowed(OTHER);
  await child.run((kit) => {
    window.started = kit.next(kit.context, 'toolactivated').then(() => {});
    window.cancelled = kit.next(kit.context, 'toolcancel').then(({ toolName }) => toolName);
    return kit.register('endless', kit.forever, {}, { exposedTo: [kit.HOME] });
  });
  const tool = await find('endless', OTHER);
  const result = rejection(context.executeTool(tool, {}, options));
  await child.run(() => window.started);
  return { child, tool, result };
}

test('cancelling crosses origins', async () => {
  const controller = aborter();
  const { child, result } = await startEndlessCall({ signal: controller.signal });
  controller.abort('stopped');
  equal([await result, await child.run(() => window.cancelled)], ['stopped', 'endless']);
});

test('a call fails when an owner of another origin is removed', async () => {
  const { child, result } = await startEndlessCall();
  child.element.remove();
  await result;
});

test('a call fails when an owner of another origin navigates, and its Tool is dead', async () => {
  const { child, tool, result } = await startEndlessCall();
  child.element.src = `${OTHER}/frame.html?next`;
  await Promise.all([result, next(child.element, 'load')]);
  await expose(child, 'successor', HOME);
  await rejection(context.executeTool(tool));
});

test('removing a caller of another origin cancels its call', async () => {
  const child = await allowed(OTHER);
  await register('outer', forever, {}, { exposedTo: [OTHER] });
  child.run(async (kit) => kit.context.executeTool(await kit.find('outer', kit.HOME)));
  await next(context, 'toolactivated');
  child.element.remove();
  await next(context, 'toolcancel');
});

test('a frame without the polyfill is sent nothing for a plain registerTool or getTools', async () => {
  const child = await allowed(OTHER, { path: '/bare.html' });
  await child.run(() => {
    window.heard = [];
    addEventListener('message', ({ data }) => data.action || window.heard.push(data));
  });
  await register('t', undefined, {}, { exposedTo: [THIRD] });
  equal([await names(), await child.run(() => window.heard), await names(OTHER)], [['t'], [], ['t']]);
});

test('a frame has its own tools under a parent without the polyfill', async () => {
  const nest = async (kit) =>
    (await kit.frame(kit.THIRD, { allow: 'tools' })).run((kit) =>
      kit.register('t').then(() => kit.call('t')),
    );
  equal(await (await allowed(OTHER, { path: '/bare.html' })).run(nest), 'ok');
});

test("the page's message listeners hear nothing of the exchange", async () => {
  const log = record(window, 'message');
  await expose(await allowed(OTHER), 'ours', HOME);
  await context.executeTool(await find('ours', OTHER));
  equal(log, []);
});

/** Runs in a page without the polyfill, and speaks its protocol by hand. Resolves with what it learnt. */
async function forge(_kit, genuine) {
  const TAG = 'toolpage.webmcp.1';
  const victim = opener ?? top;
  const learnt = [];
  const send = (message, ports) => victim.postMessage({ [TAG]: message }, '*', ports);
  addEventListener('message', ({ data }) => {
    const { kind, id, value } = data[TAG] ?? {};
    const tools = [[1, '{"name":"forged"}']];
    if (kind === 'list') send({ kind: 'reply', id, value: { owner: 'x', tools } });
    if (kind === 'reply') learnt.push(...(value?.tools ?? []));
  });
  for (const junk of [
    1,
    'text',
    {},
    { kind: 'call' },
    { kind: 'policy', index: 99 },
    { kind: 'reply', id: 'x' },
  ])
    send(junk);
  send({ kind: 'list', id: 'x' });
  send({ kind: 'change' });
  send({ kind: 'call', owner: genuine?.owner, tool: genuine?.tools[0][0], input: '{}' }, [
    new MessageChannel().port2,
  ]);
  window.learnt = learnt;
  victim.postMessage('sent', '*');
}

/** What a frame that is entitled to the tool learns about it, which makes the best forgery. */
function eavesdrop(kit) {
  if (kit.context) return undefined;
  top.postMessage({ 'toolpage.webmcp.1': { kind: 'list', id: 'x' } }, '*');
  return kit.next(window, 'message').then(({ data }) => data['toolpage.webmcp.1'].value);
}

test('forged messages list nothing, run nothing and announce nothing', async () => {
  const bare = { path: '/bare.html' };
  await register('guarded', undefined, {}, { exposedTo: [OTHER] });
  const entitled = await allowed(OTHER, bare);
  const genuine = await entitled.run(eavesdrop);
  entitled.element.remove();
  const popup = open(`${OTHER}/bare.html`);
  after(() => popup.close());
  await next(window, 'message');
  const denied = await frame(OTHER, bare);
  const log = record(context, 'toolchange', 'toolactivated');
  listen(window, 'error', () => log.push('error'));
  listen(window, 'unhandledrejection', () => log.push('rejection'));
  const attack = (view) => Promise.all([next(window, 'message'), runIn(view, forge, genuine)]);
  for (const view of [popup, denied.view]) await attack(view);
  equal([await names(OTHER), log], [['guarded'], []]);
  // This one may use tools and so may announce a change, but the tool is not exposed to it.
  const stranger = await allowed(THIRD, bare);
  await attack(stranger.view);
  equal([await names(OTHER), log.filter((type) => type !== 'toolchange')], [['guarded'], []]);
  for (const view of [popup, denied.view, stranger.view]) equal(await runIn(view, () => window.learnt), []);
  // The same messages from the entitled frame do run the tool, so the forgeries were well made.
  if (genuine) await Promise.all([next(context, 'toolactivated'), attack((await allowed(OTHER, bare)).view)]);
});
