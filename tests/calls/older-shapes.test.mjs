// Pages written for earlier drafts work unchanged, and the listing says which shapes they use.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answer, assertDone, assertEnded, form, namesOf, stage } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';

/** `make(name)` describes a tool that counts its runs, and `run` evaluates code in the page. */
const old = (script, body) =>
  page(
    `let runs = 0;
    const inputSchema = { type: 'object', properties: { n: { type: 'number' } } };
    const make = (name, execute = () => ++runs) => ({ name, description: 'Old tool.', inputSchema, execute });
    const uncaught = [];
    addEventListener('unhandledrejection', ({ reason }) => uncaught.push(String(reason)));
    tool('run', ({ code }) => eval(code));
    ${script}`,
    body,
  );
const run = (tab, code) => tab.call('run', '--input', JSON.stringify({ code }));
const namesIn = async (tab) => (await tab.names()).filter((name) => name !== 'run').sort();
const shapesOf = async (tab) => (await tab.list()).olderShapes;

test('older ways to register', async (t) => {
  const { scene } = await stage(t);

  for (const place of ['navigator.modelContext', 'window.modelContext']) {
    const script = `if ('modelContext' in ${place.split('.')[0]})
      ${place}.registerTool({ ...make('echo', (input) => input), annotations: { readOnlyHint: true } });`;
    await scene(place, old(script), async ({ tab }) => {
      const { tools, olderShapes } = await tab.list();
      const echo = tools.find(({ name }) => name === 'echo');
      assert.equal(echo.annotations.readOnlyHint, true);
      assert.deepEqual(echo.inputSchema.properties, { n: { type: 'number' } });
      assert.deepEqual(olderShapes, [place]);
      assertDone(await tab.call('echo', 'n=1.5'), { n: 1.5 });
      assertEnded(await tab.call('echo', 'n=many'), 'invalid');
    });
  }

  for (const place of ['navigator.modelContext', 'window.modelContext', 'document.modelContext']) {
    const script = `const modelContext = ${place};
      modelContext.provideContext({ tools: [make('a', () => 'first'), make('b')] });`;
    const html = `<!doctype html><script>const make = (name, execute = () => 1) =>
      ({ name, description: 'Old tool.', execute }); ${script}</script>`;
    await scene(`provideContext on ${place} is a page's only source of tools`, html, async ({ tab }) => {
      assert.deepEqual(namesOf(tab.opened.tools), ['a', 'b']);
      assert.ok(tab.opened.olderShapes.includes('provideContext'));
      assertDone(await tab.call('a'), 'first');
    });
  }

  const provided = `var modelContext = navigator.modelContext;
    modelContext.provideContext({ tools: [make('a', () => 'first'), make('b')] });`;
  await scene('provideContext replaces, and the others remove', old(provided), async ({ tab }) => {
    await run(
      tab,
      "modelContext.provideContext({ tools: [make('a', () => 'second'), make('c'), make('d')] })",
    );
    assert.deepEqual(await namesIn(tab), ['a', 'c', 'd']);
    assertDone(await tab.call('a'), 'second');
    await run(tab, "modelContext.unregisterTool('c')");
    assert.deepEqual(await namesIn(tab), ['a', 'd']);
    await run(tab, 'modelContext.clearContext()');
    assert.deepEqual(await namesIn(tab), []);
    assert.deepEqual(await shapesOf(tab), ['clearContext', 'provideContext', 'unregisterTool']);
  });

  const spoiled = `navigator.modelContext.provideContext({ tools: [
    make('a'), { ...make('bad'), inputSchema: '{' }, make('no spaces'), { ...make('b'), inputSchema: JSON.stringify(inputSchema) }] });`;
  await scene('one bad tool does not take the others with it', old(spoiled), async ({ tab }) => {
    assert.deepEqual(await namesIn(tab), ['a', 'b']);
    assertEnded(await tab.call('b', 'n=many'), 'invalid');
  });

  const removals = {
    unregisterTool: "navigator.modelContext.unregisterTool('a')",
    'unregisterTool on the document': "document.modelContext.unregisterTool('a')",
    'the returned handle': 'handle.unregister()',
    'the signal': 'controller.abort()',
  };
  const removable = old(`const controller = new AbortController();
    const handle = navigator.modelContext.registerTool(make('a'), { signal: controller.signal });`);
  for (const [name, code] of Object.entries(removals)) {
    await scene(`removal by ${name}`, removable, async ({ tab }) => {
      assert.deepEqual(await namesIn(tab), ['a']);
      await run(tab, code);
      assert.deepEqual(await namesIn(tab), []);
      await run(tab, "navigator.modelContext.registerTool(make('a', () => 'back'))");
      assertDone(await tab.call('a'), 'back');
    });
  }

  const remounted = `for (const value of ['first', 'second', 'third']) {
    try { navigator.modelContext.unregisterTool('a'); } catch {}
    try { navigator.modelContext.registerTool(make('a', () => value)); } catch (error) { uncaught.push(error.name); }
  }`;
  await scene('a page that expects registerTool to be synchronous', old(remounted), async ({ tab }) => {
    assertDone(await tab.call('a'), 'third');
    assertDone(await run(tab, 'uncaught'), []);
  });

  for (const places of ['document, navigator', 'navigator, document', 'window, navigator, document']) {
    const script = `const controller = new AbortController();
      for (const { modelContext } of [${places}]) modelContext.registerTool(make('a'), { signal: controller.signal });`;
    await scene(`one tool on ${places}`, old(script), async ({ tab }) => {
      assert.deepEqual(await namesIn(tab), ['a']);
      assertDone(await tab.call('a'), 1);
      assertDone(await run(tab, '[runs, uncaught]'), [1, []]);
      await run(tab, 'controller.abort()');
      assert.deepEqual(await namesIn(tab), []);
    });
  }

  const today = `(document.modelContext ?? navigator.modelContext).registerTool(make('a'));
    document.modelContext.addEventListener('toolactivated', () => {});
    const own = async () => {
      const tools = await document.modelContext.getTools();
      return document.modelContext.executeTool(tools.find(({ name }) => name === 'a'), { n: 1 });
    };`;
  await scene("today's shape reports none", old(today, form('find')), async ({ tab }) => {
    assertDone(await run(tab, 'own()'), '1');
    assert.equal(await shapesOf(tab), undefined);
  });

  const left = { '/': old("navigator.modelContext.registerTool(make('a'));"), '/new': old('') };
  await scene('the report ends with its document', left, async ({ tab }) => {
    await run(tab, "location.href = '/new'");
    assert.deepEqual(await namesIn(tab), []);
    assert.equal(await shapesOf(tab), undefined);
  });
});

test('older ways to run', async (t) => {
  const { scene } = await stage(t);

  const asking = `tool('a', async (input, client) => await client.requestUserInteraction(async () => 'agreed'));
    tool('b', (input, { requestUserInteraction }) => requestUserInteraction(() => confirm('Buy?')));`;
  await scene('requestUserInteraction', old(asking), async ({ tab }) => {
    assertDone(await tab.call('a'), 'agreed');
    assertDone(await tab.call('b', '--yes'), true);
    assert.deepEqual(await shapesOf(tab), ['requestUserInteraction']);
  });

  const envelope = { content: [{ type: 'text', text: 'Added.' }] };
  const methods = `navigator.modelContext.registerTool({ ...make('a'), reply: ${JSON.stringify(envelope)}, execute() { return this.reply; } });
    navigator.modelContext.registerTool(make('once', async () => {
      navigator.modelContext.unregisterTool('once');
      return (await fetch('/signal/on')).status;
    }));`;
  await scene('an MCP envelope, and a tool that removes itself', old(methods), async ({ tab }) => {
    assertDone(await tab.call('a'), envelope);
    assertDone(await tab.call('once'), 204);
    assert.deepEqual(await namesIn(tab), ['a']);
  });

  const testing = `navigator.modelContext.registerTool(make('echo', (input) => input));
    const testing = navigator.modelContextTesting;
    const listed = (wanted) => testing.listTools().filter(({ name }) => name === wanted);
    const atOnce = listed('echo');`;
  await scene('navigator.modelContextTesting', old(testing), async ({ tab }) => {
    const inputSchema = '{"type":"object","properties":{"n":{"type":"number"}}}';
    assertDone(await run(tab, 'atOnce'), [{ name: 'echo', description: 'Old tool.', inputSchema }]);
    assertDone(await run(tab, `testing.executeTool('echo', '{"n":2}')`), '{"n":2}');
    const changed = `new Promise((resolve) => {
      testing.registerToolsChangedCallback(() => resolve(listed('late').length));
      tool('late', () => 1);
    })`;
    assertDone(await run(tab, changed), 1);
    assertDone(await run(tab, "navigator.modelContext.unregisterTool('echo'); listed('echo')"), []);
    assert.ok((await shapesOf(tab)).includes('navigator.modelContextTesting'));
  });

  const agent = `document.modelContext.registerTool(make('echo', (input) => input));
    const found = async () => (await document.modelContext.getTools()).find(({ name }) => name === 'echo');`;
  await scene("a page's own agent, with JSON text and `window`", old(agent), async ({ tab }) => {
    assertDone(await run(tab, 'found().then((echo) => JSON.parse(echo.inputSchema).type)'), 'object');
    assertDone(await run(tab, 'found().then((echo) => echo.window === window)'), true);
    const call = `found().then((echo) => document.modelContext.executeTool(echo, '{"n":2}'))`;
    assertDone(await run(tab, call), '{"n":2}');
    assert.deepEqual(await shapesOf(tab), ['executeTool with JSON text', 'inputSchema as JSON text']);
  });

  const events = `const heard = [];
    tool('hang', () => new Promise(() => {}));
    for (const type of ['toolactivated', 'toolcancel'])
      window.addEventListener(type, ({ toolName }) => toolName === 'run' || heard.push(type + ' ' + toolName));`;
  const answering = form('find', 'onsubmit="event.preventDefault(); event.respondWith(Promise.resolve(1))"');
  await scene('toolactivated and toolcancel on window', old(events, answering), async ({ tab }) => {
    assertDone(await tab.call('find', 'q=a'), 1);
    assertEnded(await tab.call('hang', '--timeout', '1'), 'unknown');
    assertDone(await run(tab, 'heard'), ['toolactivated find', 'toolactivated hang', 'toolcancel hang']);
    assert.deepEqual(await shapesOf(tab), ['toolactivated on window', 'toolcancel on window']);
  });

  const relaxed = old("document.domain = document.domain; navigator.modelContext.registerTool(make('a'));");
  const routes = { '/': answer(200, relaxed, { 'origin-agent-cluster': '?0' }) };
  await scene('a page that sets document.domain', routes, async ({ tab }) => {
    assertDone(await tab.call('a'), 1);
  });
});
