import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { driver } from '../../lib/driver.mjs';
import { serve } from '../../lib/site.mjs';
import { ROOT } from '../../lib/toolpage.mjs';
import { npmProject } from '../lib/published.mjs';
import { run, write } from '../lib/shell.mjs';

test('the polyfill package', async (t) => {
  const cwd = await npmProject('toolpage-polyfill');
  const example = /```ts\n([\s\S]*?)```/.exec(
    fs.readFileSync(path.join(cwd, 'node_modules/toolpage-polyfill/README.md'), 'utf8'),
  )[1];
  const browser = await driver(t, 'polyfill');

  async function greetingAfter(t, ...scripts) {
    const site = await serve(t, { '/': '<!doctype html>' });
    const tab = await browser.open(site.url());
    assert.equal(await tab.evaluate('typeof document.modelContext'), 'undefined');
    for (const content of scripts) await tab.evaluate(`(async () => { ${content} })()`);
    return tab.evaluate(async () => {
      const [tool] = await document.modelContext.getTools();
      return document.modelContext.executeTool(tool, { name: 'Ada' });
    });
  }

  for (const [name, classic] of [
    ['toolpage-polyfill', 'toolpage-polyfill/polyfill.js'],
    ['toolpage-polyfill/core', 'toolpage-polyfill/polyfill-core.js'],
  ]) {
    const contents = example.replace('toolpage-polyfill', name);

    await t.test(`${name} gives types to the README's example`, async () => {
      const misuse = `import type { WebMCP } from '${name}';
        export const context: WebMCP.ModelContext | undefined = document.modelContext;
        // @ts-expect-error A tool needs a description and a function.
        context?.registerTool({ name: 'bare' });`;
      write(cwd, { 'main.ts': contents + misuse });
      for (const module of ['nodenext', 'preserve']) {
        const flags = ['--strict', '--noEmit', '--target', 'es2022', '--module', module];
        await run([path.join(ROOT, 'node_modules/.bin/tsc'), ...flags, 'main.ts'], { cwd });
      }
    });

    await t.test(`${name} changes nothing on a server`, async () => {
      const script = `const count = () => Reflect.ownKeys(globalThis).filter((key) => typeof key === 'string').length;
        const before = count(); await import('${name}'); console.log(count() - before);`;
      assert.equal(await run([process.execPath, '--input-type=module', '-e', script], { cwd }), '0\n');
    });

    await t.test(`${name} works in a browser, bundled and minified`, async (t) => {
      const options = { bundle: true, minify: true, write: false, format: 'esm' };
      const { outputFiles } = await build({ stdin: { contents, resolveDir: cwd }, ...options });
      assert.equal(await greetingAfter(t, outputFiles[0].text), 'Hello, Ada');
    });

    await t.test(`${classic} works as a classic script`, async (t) => {
      const script = fs.readFileSync(createRequire(`${cwd}/`).resolve(classic), 'utf8');
      assert.equal(await greetingAfter(t, script, example.replace(/^import.*/, '')), 'Hello, Ada');
    });
  }
});
