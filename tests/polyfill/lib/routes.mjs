// The site that the conformance suite runs on. Native Chromium is served the polyfill too, and must ignore it.
import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';

const here = path.join(import.meta.dirname, '..');
const assets = path.join(here, '../../crates/toolpage-host/assets');

export const BUILDS = ['polyfill.js', 'polyfill.mjs', 'polyfill-core.js', 'polyfill-core.mjs'];
export const assetPath = (name) => path.join(assets, name);
export const fixture = (name) => fs.readFileSync(path.join(here, 'fixtures', name), 'utf8');

const send = (type, body, headers) => (_request, response) =>
  response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, ...headers }).end(body);
// A sandboxed frame loads modules across origins.
const script = (body) => send('text/javascript', body, { 'access-control-allow-origin': '*' });
const html = (body, headers) =>
  send('text/html', `<!doctype html><link rel="icon" href="data:,">${body}`, headers);

const POLYFILL = '<script src="/polyfill.js"></script>';
const FRAME = '<body><script type="module" src="/page/frame.js"></script>';

const SHADOWING = `${POLYFILL}<body><script>
  class Map {} class Set {} class WeakMap {} class Node {} class Element {} class Event {} class Tool {}
  function Promise() {} function ModelContext() {} function MessageChannel() {} function AbortController() {}
  const URL = 1, JSON = 1, Reflect = 1, Text = 1, crypto = 1;
  var origin = 1, parent = 1, length = 9, setTimeout = 1, addEventListener = 1;
  async function exercise(other) {
    const context = document.modelContext;
    await context.registerTool({ name: 'script', description: 'A tool.', execute: () => 'script' });
    document.body.innerHTML = '<form toolname="form" tooldescription="A form." toolautosubmit><input name="a"></form>';
    const [form] = document.forms;
    form.onsubmit = (event) => { event.preventDefault(); event.respondWith((async () => form.a.value)()); };
    await context.getTools();
    const tools = await context.getTools({ fromOrigins: [other] });
    const found = [];
    for (const tool of tools) found.push(tool.name, await context.executeTool(tool, { a: 'x' }));
    return [...found, tools.at(-1).origin];
  }
</script>`;

const STRICT = `<script nonce="n">
  var violations = [];
  addEventListener('securitypolicyviolation', (event) => violations.push(event.effectiveDirective));
</script><script nonce="n" src="/polyfill.js"></script>
<form toolname="strict" tooldescription="A form." toolautosubmit><input name="a" type="number"><button></button></form>`;
const STRICT_POLICY =
  "default-src 'none'; img-src data:; script-src 'nonce-n'; require-trusted-types-for 'script'; trusted-types 'none'";

export function routes(release) {
  const hook = buildSync({
    entryPoints: [path.join(here, 'fixtures/hook.js')],
    bundle: true,
    format: 'esm',
    write: false,
  });
  const all = {
    '/': html(`${POLYFILL}<body><script type="module" src="/page/runner.js"></script>`),
    '/frame.html': html(POLYFILL + FRAME),
    '/bare.html': html(`${FRAME}<script>onload = () => opener?.postMessage('ready', '*')</script>`),
    '/denied.html': html(POLYFILL + FRAME, { 'permissions-policy': 'tools=()' }),
    '/strict.html': html(STRICT, { 'content-security-policy': STRICT_POLICY }),
    '/shadowing.html': html(SHADOWING),
    '/controls.html': send(
      'text/html',
      fixture('controls.html.txt').replace('<title>', `${POLYFILL}<title>`),
    ),
    '/hook.js': script(hook.outputFiles[0].text),
    // This page does not load the polyfill: its window has it already.
    '/release-page': async (_request, response) => {
      await release('/hold/page', '<form toolname="arrived" tooldescription="A form."></form>', {
        'content-type': 'text/html',
      });
      response.end();
    },
  };
  for (const name of BUILDS) all[`/${name}`] = script(fs.readFileSync(assetPath(name)));
  for (const folder of ['page', 'cases']) {
    for (const name of fs.readdirSync(path.join(here, folder))) {
      all[`/${folder}/${name}`] = script(fs.readFileSync(path.join(here, folder, name)));
    }
  }
  return all;
}
