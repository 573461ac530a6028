// What the browser allows of `registerTool` works the same beneath the bridge.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertDone, assertEnded, PING, stage } from '../lib/scenes.mjs';
import { page } from '../lib/site.mjs';
import { RUNTIME } from '../lib/toolpage.mjs';

test('registrations', async (t) => {
  const { scene } = await stage(t);

  await scene(
    "a numeric name, or another frame's signal, still makes a script tool",
    page(
      `tool(7, (input) => input);
      tool('foreign', (input) => input, {}, { signal: new frames[0].AbortController().signal });`,
      '<iframe></iframe>',
    ),
    async ({ tab }) => {
      for (const name of ['7', 'foreign']) assertDone(await tab.call(name, 'n:=1'), { n: 1 });
    },
  );

  await scene(
    "the page's own abort listener can neither keep a tool nor find its name taken",
    page(`const controller = new AbortController();
      controller.signal.addEventListener('abort', (event) => {
        event.stopImmediatePropagation();
        window.again = tool('renewed', () => 'second');
      });
      for (const name of ['renewed', 'dropped']) tool(name, () => 'first', {}, { signal: controller.signal });
      tool('abort', () => { controller.abort(); return again; });`),
    async ({ tab }) => {
      assertDone(await tab.call('abort'), null);
      assert.deepEqual(await tab.names(), ['abort', 'renewed']);
      assertDone(await tab.call('renewed'), 'second');
    },
  );

  await scene(
    'options are read as Web IDL reads them',
    page(`const refusal = (options) => tool('t', () => 1, {}, options).catch((error) => error.name);
      tool('try', async () => [await refusal(1), await refusal(Object.create({ exposedTo: ['*'] }))]);`),
    async ({ tab }) => assertDone(await tab.call('try'), ['TypeError', 'SecurityError']),
  );

  await scene(
    'an outputSchema with no JSON form is refused, or ignored by a browser that does not read it',
    page(`${PING} const outputSchema = {}; outputSchema.self = outputSchema;
      tool('echo', (input) => input, { outputSchema }).catch(() => {});`),
    async ({ tab }) => {
      if (RUNTIME === 'native') assertDone(await tab.call('echo', 'n:=1'), { n: 1 });
      else assert.deepEqual(await tab.names(), ['ping']);
    },
  );

  await scene(
    'an image button submits a form that waits',
    page(
      `document.forms[0].onsubmit = (event) => {
        event.preventDefault();
        event.respondWith(Promise.resolve(event.submitter?.name));
      };`,
      '<form toolname="f" tooldescription="A form."><input name="q"><input type="image" name="go" alt="Go"></form>',
    ),
    async ({ tab }) => assertDone(await tab.call('f', 'q=x', '--yes'), 'go'),
  );

  await scene(
    'an integer over 64 bits arrives as it was typed, or not at all',
    page(`tool('show', ({ n }) => n.toLocaleString('en', { useGrouping: false }),
      { inputSchema: { properties: { n: { type: 'integer' } } } });`),
    async ({ tab }) => {
      assertDone(await tab.call('show', 'n=1000000000000000000000000'), '1000000000000000000000000');
      for (const words of [['n=1000000000000000000000001'], ['--input', '{"n": 1000000000000000000000001}']])
        assertEnded(await tab.call('show', ...words), 'invalid', /0000001 exactly/);
    },
  );
});
