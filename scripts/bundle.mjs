// Builds the scripts that the binary embeds. With --check, fails if a committed one is stale.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const root = path.join(import.meta.dirname, '..');

/** Pages define globals of their own with these names, so the bridge takes the browser's before they run. */
const CAPTURED =
  `Map,Set,WeakMap,WeakSet,Promise,Proxy,Reflect,Error,Node,Element,Text,Event,Blob,AbortController,
  MutationObserver,getComputedStyle,navigation`.replace(/\s/g, '');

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
