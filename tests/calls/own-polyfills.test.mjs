// A page that brings its own polyfill keeps it, and its tools reach the host as the page gave them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { answer, assertDone, assertEnded, form, stage } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';
import { ROOT } from '../lib/toolpage.mjs';

const published = (name) =>
  fs.readFileSync(path.join(ROOT, 'node_modules', name, 'dist/index.iife.js'), 'utf8');

/** Like the shim of Google's demos, it stands aside for any `document.modelContext`. */
const DEMO_SHIM = `if (!document.modelContext) {
  const tools = new Map();
  const registerTool = async (tool, { signal } = {}) => {
    if (tools.has(tool.name)) throw new DOMException('Taken.', 'InvalidStateError');
    tools.set(tool.name, tool);
    signal?.addEventListener('abort', () => tools.delete(tool.name));
  };
  Object.defineProperty(document, 'modelContext', { value: { registerTool }, configurable: true });
}`;

/** Its methods call each other, and it keeps nothing of a tool but the name. */
const HOME_MADE = `class Own {
  #names = new Set();
  registerTool({ name }) {
    this.unregisterTool(name);
    this.#names.add(name);
    return { unregister: () => this.#names.delete(name) };
  }
  unregisterTool(name) { this.#names.delete(name); }
  clearContext() { this.#names.clear(); }
  provideContext({ tools }) { this.clearContext(); for (const { name } of tools) this.#names.add(name); }
  get names() { return [...this.#names]; }
}`;
const homeMade = (install) => `${HOME_MADE} ${install}`;

/** Passes each tool on without its hints, and with its value in an envelope. */
const WRAPPER = `const real = document.modelContext;
  document.modelContext = { registerTool: ({ name, description, execute }, options) => real.registerTool(
    { name, description, execute: async (input) => ({ content: [{ type: 'text', text: String(await execute(input)) }] }) }, options) };`;

const BY_SIGNAL = ['controller.abort()'];
const BY_METHOD = [
  "context.unregisterTool('a')",
  'context.clearContext()',
  'context.provideContext({ tools: [] })',
];
const BY_ANY = [...BY_METHOD, 'handle.unregister()'];
const OWN = ['own polyfill'];
const [DOCUMENT, NAVIGATOR, WINDOW] = ['document', 'navigator', 'window'].map(
  (name) => `${name}.modelContext`,
);

/** The script, where the page registers, the ways to unregister, and the shapes reported. */
const POLYFILLS = {
  '@mcp-b/global': [published('@mcp-b/global'), DOCUMENT, BY_SIGNAL, OWN],
  '@mcp-b/global on navigator': [published('@mcp-b/global'), NAVIGATOR, BY_SIGNAL, OWN],
  '@mcp-b/global 2.2.0': [
    published('mcp-b-global-2'),
    NAVIGATOR,
    BY_ANY,
    [NAVIGATOR, `${NAVIGATOR}Testing`, ...OWN],
  ],
  '@mcp-b/webmcp-polyfill': [published('@mcp-b/webmcp-polyfill'), DOCUMENT, BY_SIGNAL, []],
  '@mcp-b/webmcp-polyfill on navigator': [
    published('@mcp-b/webmcp-polyfill'),
    NAVIGATOR,
    BY_SIGNAL,
    [NAVIGATOR],
  ],
  'a demo shim': [DEMO_SHIM, DOCUMENT, BY_SIGNAL, []],
  'a wrapper of the real context': [WRAPPER, DOCUMENT, BY_SIGNAL, OWN],
  'assigned to navigator': [homeMade(`'use strict'; ${NAVIGATOR} = new Own();`), NAVIGATOR, BY_ANY, OWN],
  'assigned to document': [homeMade(`${DOCUMENT} = new Own();`), DOCUMENT, BY_ANY, OWN],
  'assigned to window': [homeMade(`${WINDOW} = new Own();`), WINDOW, BY_ANY, OWN],
  'assigned if missing': [
    homeMade(`${NAVIGATOR} = ${NAVIGATOR} || new Own();`),
    NAVIGATOR,
    BY_ANY,
    [NAVIGATOR],
  ],
  'assigned empty, then filled': [
    `${NAVIGATOR} = {}; ${NAVIGATOR}.registerTool = () => {}; ${NAVIGATOR}.unregisterTool = () => {};`,
    NAVIGATOR,
    BY_METHOD.slice(0, 1),
    OWN,
  ],
  'defined on the instance': [
    homeMade("Object.defineProperty(navigator, 'modelContext', { value: new Own() });"),
    NAVIGATOR,
    BY_ANY,
    OWN,
  ],
  'defined on the prototype, before its value exists': [
    homeMade(
      "Object.defineProperty(Document.prototype, 'modelContext', { get: () => own }); const own = new Own();",
    ),
    DOCUMENT,
    BY_ANY,
    OWN,
  ],
  'defined among others, and frozen': [
    'Object.defineProperties(navigator, { modelContext: { value: Object.freeze({ registerTool() {}, unregisterTool() {} }) } });',
    NAVIGATOR,
    BY_METHOD.slice(0, 1),
    OWN,
  ],
  'defined if missing': [
    homeMade(
      "if (!('modelContext' in navigator)) Object.defineProperty(navigator, 'modelContext', { value: new Own() });",
    ),
    NAVIGATOR,
    BY_ANY,
    [NAVIGATOR],
  ],
};

const HINTS = { readOnlyHint: true, untrustedContentHint: true, consequentialHint: false };
const SCHEMA = { type: 'object', properties: { value: {} }, required: ['value'] };

/** `run` is registered with the real context, so that clearing the polyfill's tools leaves it. */
function siteWith(polyfill, place, body = '') {
  const script = `const context = ${place};
    let runs = 0, controller, handle;
    const make = (name, execute, annotations = ${JSON.stringify(HINTS)}) =>
      ({ name, description: 'Own tool.', inputSchema: ${JSON.stringify(SCHEMA)}, annotations, execute });
    function add(execute = ({ value }) => (runs++, value), on = context) {
      controller = new AbortController();
      return handle = on.registerTool(make('a', execute), { signal: controller.signal });
    }
    add();
    browsers.registerTool({ name: 'run', description: 'Runs code.', execute: ({ code }) => eval(code) });`;
  const first = '<script>const browsers = document.modelContext;</script>';
  return {
    '/': page(script, `${body}${first}<script src="/polyfill.js"></script>`),
    '/polyfill.js': answer(200, polyfill, { 'content-type': 'text/javascript; charset=utf-8' }),
  };
}
const run = (tab, code) => tab.call('run', '--input', JSON.stringify({ code }));
const callWith = (tab, name, value) => tab.call(name, '--input', JSON.stringify({ value }));
const namesIn = async (tab) => (await tab.names()).filter((name) => name !== 'run').sort();

test("a page's own polyfill", async (t) => {
  const { scene } = await stage(t);
  const sceneWith = (name, title, body, html) => {
    const [polyfill, place] = POLYFILLS[name];
    return scene(`${name}: ${title}`, siteWith(polyfill, place, html), body);
  };

  for (const [name, [, , removals, shapes]] of Object.entries(POLYFILLS)) {
    await sceneWith(name, 'hints, values and removal', async ({ tab }) => {
      const { tools, olderShapes = [] } = await tab.list();
      const listed = tools.filter((tool) => tool.name !== 'run');
      assert.deepEqual(
        listed.map((tool) => [tool.name, tool.annotations, tool.inputSchema]),
        [['a', HINTS, SCHEMA]],
      );
      assert.deepEqual(olderShapes, shapes);
      for (const value of ['12', { list: [0.1, null, 'ñ'] }])
        assertDone(await callWith(tab, 'a', value), value);
      assertDone(await run(tab, 'runs'), 2);
      for (const code of removals) {
        assertEnded(await run(tab, code), 'done');
        assert.deepEqual(await namesIn(tab), [], code);
        await run(tab, 'void add()');
        assertDone(await callWith(tab, 'a', 7), 7);
      }
      await run(tab, "void context.registerTool(make('pay', () => 'paid', { consequentialHint: true }))");
      assertEnded(await callWith(tab, 'pay', 1), 'pending');
    });
  }

  for (const name of ['@mcp-b/global', '@mcp-b/global 2.2.0', 'a wrapper of the real context']) {
    await sceneWith(name, 'a duplicate that it refuses changes nothing', async ({ tab }) => {
      assertDone(
        await run(tab, "(async () => add(() => 'second'))().then(() => 'taken', () => 'refused')"),
        'refused',
      );
      assertDone(await callWith(tab, 'a', 'first'), 'first');
    });
  }

  for (const name of ['@mcp-b/global 2.2.0', 'assigned to navigator']) {
    await sceneWith(name, 'provideContext replaces its tools', async ({ tab }) => {
      await run(
        tab,
        "context.provideContext({ tools: [make('a', () => 'second'), make('b', () => 'new')] })",
      );
      assert.deepEqual(await namesIn(tab), ['a', 'b']);
      assertDone(await callWith(tab, 'a', 1), 'second');
    });
    await sceneWith(name, 'a tool that is also on the document runs once', async ({ tab }) => {
      await run(tab, 'add(undefined, document.modelContext)');
      assert.deepEqual(await namesIn(tab), ['a']);
      assertDone(await callWith(tab, 'a', 1), 1);
      assertDone(await run(tab, 'runs'), 1);
    });
  }

  await sceneWith(
    'assigned to navigator',
    'it replaces a tool, and keeps its own record',
    async ({ tab }) => {
      assertDone(await run(tab, "add(() => 'second'); context.names"), ['a']);
      assertDone(await callWith(tab, 'a', 1), 'second');
    },
  );

  await sceneWith(
    '@mcp-b/global',
    "a validation library's schema is listed as JSON Schema",
    async ({ tab }) => {
      const standard = `{ version: 1, vendor: 'test', validate: (value) => ({ value }),
      jsonSchema: { input: () => (${JSON.stringify(SCHEMA)}), output: () => ({}) } }`;
      await run(
        tab,
        `context.registerTool({ ...make('b', () => 1), inputSchema: { '~standard': ${standard} } })`,
      );
      assert.deepEqual((await tab.list()).tools.find(({ name }) => name === 'b').inputSchema, SCHEMA);
    },
  );

  const counted = form(
    'find',
    'onsubmit="event.preventDefault(); event.respondWith(Promise.resolve([++runs, this.q.value]))"',
  );
  for (const name of ['@mcp-b/global', '@mcp-b/webmcp-polyfill', 'a demo shim', 'assigned to document']) {
    const body = async ({ tab }) => {
      assert.deepEqual(await namesIn(tab), ['a', 'find']);
      assertDone(await tab.call('find', 'q=tea'), [1, 'tea']);
    };
    await sceneWith(name, 'a form is listed once and sent once', body, counted);
  }
});
