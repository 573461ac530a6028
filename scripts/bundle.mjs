// Builds the scripts that the binary embeds. With --check, fails if a committed one is stale.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { minify } from 'terser';

const root = path.join(import.meta.dirname, '..');

/** Pages define globals of their own with these names, so the bridge takes the browser's before they run. */
const CAPTURED =
  `Map,Set,WeakMap,WeakSet,Promise,Proxy,Reflect,Error,Node,Element,Text,Event,Blob,AbortController,
  MutationObserver,getComputedStyle,navigation`.replace(/\s/g, '');

/** The same for the polyfill, which must also outlive `var origin`, `var parent` and a test's fake timers. */
const POLYFILL_CORE_CAPTURED =
  'Map,Set,WeakMap,Promise,Object,JSON,DOMException,Event,URL,AbortController,MessageChannel,addEventListener,origin';
const POLYFILL_CAPTURED = `${POLYFILL_CORE_CAPTURED},Reflect,Element,crypto,parent,setTimeout,clearTimeout`;

/**
 * Members of the polyfill's own objects, each shortened to a letter. Frames share some of these objects
 * and may run different releases, so add to the end and never reorder.
 */
const POLYFILL_MEMBERS =
  `context leaving view perform refresh asking denied json run scope introduced listeners peers
  announce gather submission shape claim finish entry isCurrent`.split(/\s+/);
const SHORTENED = {
  mangleProps: new RegExp(`^(${POLYFILL_MEMBERS.join('|')})$`),
  mangleCache: Object.fromEntries(POLYFILL_MEMBERS.map((name, index) => [name, (index + 10).toString(36)])),
};

/** Terser takes another 300 bytes off the gzipped size. */
async function squeeze(code, module) {
  return `${(await minify(code, { module, ecma: 2022, compress: { passes: 3, hoist_funs: true, inline: 1 } })).code}\n`;
}

/** A classic script and an ES module, which differ only in a wrapper. */
function polyfill(entry, name, captured) {
  const capture = `const{${captured}}=globalThis;`;
  const output = `crates/toolpage-host/assets/${name}`;
  const wrapper = { banner: { js: `(()=>{"use strict";${capture}` }, footer: { js: '})();' } };
  return [
    {
      entry,
      output: `${output}.js`,
      options: { format: 'esm', ...SHORTENED, ...wrapper },
      finish: (code) => squeeze(code, false),
    },
    {
      entry,
      output: `${output}.mjs`,
      options: { format: 'esm', ...SHORTENED, banner: { js: capture } },
      finish: (code) => squeeze(code, true),
    },
  ];
}

/** The demo's site, as one JSON object from paths to texts. Its copy of the flights app gains the polyfill. */
async function demoSite(script) {
  const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
  const styles = {
    absWorkingDir: root,
    entryPoints: ['js/demo/demo.css'],
    bundle: true,
    minify: true,
    write: false,
  };
  const files = {
    'index.html': read('js/demo/index.html'),
    'demo.css': (await build(styles)).outputFiles[0].text,
    'demo.js': script,
  };
  for (const name of fs.readdirSync(path.join(root, 'examples/flights')).sort()) {
    if (/\.(html|css|js)$/.test(name)) files[`flights/${name}`] = read(`examples/flights/${name}`);
  }
  const withPolyfill = '<script src="../polyfill.js"></script></head>';
  files['flights/index.html'] = files['flights/index.html'].replace('</head>', withPolyfill);
  return `${JSON.stringify(files, null, 1)}\n`;
}

const BUNDLES = [
  {
    entry: 'js/bridge/main.ts',
    output: 'crates/toolpage-host/assets/bridge.js',
    // One function expression: the host supplies the arguments and keeps what it returns.
    options: {
      globalName: 'bridge',
      banner: { js: `(send,settings)=>{const{${CAPTURED}}=globalThis;` },
      footer: { js: 'return bridge}' },
    },
  },
  {
    entry: 'js/audit/main.ts',
    output: 'crates/toolpage-host/assets/audit.js',
    // One expression, whose value has the exports.
    options: {
      globalName: 'audit',
      // Without a name, Firefox gives our stack frames the page's address.
      banner: { js: `(()=>{const{${CAPTURED}}=globalThis;\n//# sourceURL=toolpage` },
      footer: { js: 'return audit})()' },
    },
  },
  {
    entry: 'js/demo/main.ts',
    output: 'crates/toolpage/assets/demo/site.json',
    options: { format: 'esm' },
    finish: demoSite,
  },
  {
    entry: 'js/site/loader.ts',
    output: 'crates/toolpage-site/assets/loader.js',
    // Likewise: `build` supplies the settings. Every visitor's browser has to be able to parse it.
    options: { format: 'esm', target: 'es2020', banner: { js: '(settings=>{' }, footer: { js: '})' } },
  },
  {
    entry: 'js/site/runtime.ts',
    output: 'crates/toolpage-site/assets/runtime.js',
    options: { format: 'esm' },
  },
  {
    entry: 'js/inspector/main.ts',
    output: 'crates/toolpage-inspect/assets/inspector.js',
    options: { format: 'esm' },
  },
  { entry: 'js/inspector/style/main.css', output: 'crates/toolpage-inspect/assets/inspector.css' },
  {
    entry: 'js/inspector/index.html',
    output: 'crates/toolpage-inspect/assets/index.html',
    options: { loader: { '.html': 'copy' }, outdir: '.' },
  },
  ...polyfill('js/polyfill/main.ts', 'polyfill', POLYFILL_CAPTURED),
  ...polyfill('js/polyfill/core.ts', 'polyfill-core', POLYFILL_CORE_CAPTURED),
];

for (const { entry, output, options, finish = (code) => code } of BUNDLES) {
  const common = { absWorkingDir: root, bundle: true, minify: true, write: false, target: 'es2024' };
  const [built] = (await build({ ...common, entryPoints: [entry], ...options })).outputFiles;
  const text = await finish(built.text);
  const file = path.join(root, output);
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`${output} is stale. Run: node scripts/bundle.mjs`);
    process.exitCode = 1;
  } else {
    fs.writeFileSync(file, text);
  }
}
