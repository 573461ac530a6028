// Builds the scripts that the binary embeds. With --check, fails if a committed one is stale.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const root = path.join(import.meta.dirname, '..');

/** Pages define globals of their own with these names, so the bridge takes the browser's before they run. */
const CAPTURED =
  `Map,Set,WeakMap,WeakSet,Promise,Proxy,Reflect,Error,Node,Element,Text,Event,Blob,AbortController,
  MutationObserver,getComputedStyle,navigation`.replace(/\s/g, '');

/** The same for the polyfill, which must also outlive `var origin`, `var parent` and a test's fake timers. */
const POLYFILL_CORE_CAPTURED =
  `Map,Set,WeakMap,Promise,Reflect,Object,JSON,Symbol,TypeError,DOMException,Event,URL,AbortController,AbortSignal,
  MessageChannel,addEventListener,console,origin`.replace(/\s/g, '');
const POLYFILL_CAPTURED = `${POLYFILL_CORE_CAPTURED},Array,Math,Number,RegExp,Element,HTMLFormElement,
  MutationObserver,crypto,parent,setTimeout,clearTimeout`.replace(/\s/g, '');

/** A classic script and an ES module, which differ only in a wrapper. */
function polyfill(entry, name, captured) {
  const capture = `const{${captured}}=globalThis;`;
  const output = `crates/toolpage-host/assets/${name}`;
  const wrapper = { banner: { js: `(()=>{"use strict";${capture}` }, footer: { js: '})();' } };
  return [
    { entry, output: `${output}.js`, options: { format: 'esm', ...wrapper } },
    { entry, output: `${output}.mjs`, options: { format: 'esm', banner: { js: capture } } },
  ];
}

const BUNDLES = [
  {
    entry: 'js/bridge/main.ts',
    output: 'crates/toolpage-host/assets/bridge.js',
    // One function expression: the host supplies the arguments and keeps what it returns.
    options: {
      globalName: 'bridge',
      banner: { js: `(send,hostLimits)=>{const{${CAPTURED}}=globalThis;` },
      footer: { js: 'return bridge}' },
    },
  },
  ...polyfill('js/polyfill/main.ts', 'polyfill', POLYFILL_CAPTURED),
  ...polyfill('js/polyfill/core.ts', 'polyfill-core', POLYFILL_CORE_CAPTURED),
];

for (const { entry, output, options } of BUNDLES) {
  const common = { absWorkingDir: root, bundle: true, minify: true, write: false, target: 'es2024' };
  const [{ text }] = (await build({ ...common, entryPoints: [entry], ...options })).outputFiles;
  const file = path.join(root, output);
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`${output} is stale. Run: node scripts/bundle.mjs`);
    process.exitCode = 1;
  } else {
    fs.writeFileSync(file, text);
  }
}
