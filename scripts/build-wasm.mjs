// Builds the engine and the stemmers that built sites load. It needs Rust's wasm32-unknown-unknown target.
// With --notices it writes only their licence notices. With --check it compiles nothing, and fails if any is stale.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import { siteNotices } from '../packaging/notices.mjs';

process.chdir(path.join(import.meta.dirname, '..'));
const ASSETS = 'crates/toolpage-site/assets';
const NOTICES = `${ASSETS}/notices.txt`;
const STAMP = `${ASSETS}/wasm-sources.sha256`;

const isShipped = (name) => name.endsWith('.rs') && !name.split(path.sep).includes('tests');

function sourceHash() {
  const hash = createHash('sha256');
  for (const folder of ['crates/toolpage-query/src', 'crates/toolpage-wasm/src']) {
    const files = fs.readdirSync(folder, { recursive: true }).filter(isShipped);
    for (const name of files.sort()) hash.update(fs.readFileSync(path.join(folder, name)));
  }
  const lock = fs.readFileSync('Cargo.lock', 'utf8');
  return `${hash.update(lock.match(/name = "pagefind_stem"\nversion = .*/)[0]).digest('hex')}\n`;
}

function build(extra = [], variables = {}) {
  const cargoHome = process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo');
  const env = { ...process.env, ...variables, CARGO_TARGET_DIR: 'target/wasm' };
  // Panic messages would otherwise carry this machine's paths.
  const sources = path.join(cargoHome, 'registry/src');
  const remaps = fs
    .readdirSync(sources)
    .map((name) => `--remap-path-prefix=${path.join(sources, name)}=crates`);
  env.CARGO_ENCODED_RUSTFLAGS = [...remaps, '-Zunstable-options', '-Cpanic=immediate-abort'].join('\x1f');
  // A standard library that is built for size, and without panic messages, saves visitors a third.
  env.RUSTC_BOOTSTRAP = '1';
  const library = ['-Zbuild-std=std,panic_abort', '-Zbuild-std-features=optimize_for_size'];
  const command = 'rustc --quiet --locked -p toolpage-wasm --crate-type cdylib --profile wasm'.split(' ');
  execFileSync('cargo', [...command, ...library, '--target', 'wasm32-unknown-unknown', ...extra], {
    env,
    stdio: 'inherit',
  });
  const module = fs.readFileSync('target/wasm/wasm32-unknown-unknown/wasm/toolpage_wasm.wasm');
  return deflateSync(module, { level: 9 });
}

/** Two letters, a length of four bytes, and the module. */
function stemmer(name) {
  const module = build(['--features', 'stemmer'], { STEMMER: name });
  const length = Buffer.alloc(4);
  length.writeUInt32LE(module.length);
  return Buffer.concat([Buffer.from(name), length, module]);
}

if (process.argv.includes('--notices')) {
  fs.writeFileSync(NOTICES, siteNotices());
} else if (!process.argv.includes('--check')) {
  fs.writeFileSync(NOTICES, siteNotices());
  fs.writeFileSync(`${ASSETS}/engine.bin`, build());
  if (!process.argv.includes('--engine')) {
    const table = fs.readFileSync('crates/toolpage-query/src/language.rs', 'utf8');
    const names = [...table.matchAll(/b"(\w\w)" => Algorithm/g)].map((match) => match[1]);
    fs.writeFileSync(`${ASSETS}/stemmers.bin`, Buffer.concat(names.map(stemmer)));
  }
  fs.writeFileSync(STAMP, sourceHash());
} else if (fs.readFileSync(STAMP, 'utf8') !== sourceHash()) {
  console.error(`The WebAssembly in ${ASSETS} is stale. Run: node scripts/build-wasm.mjs`);
  process.exitCode = 1;
} else if (fs.readFileSync(NOTICES, 'utf8') !== siteNotices()) {
  console.error(`${NOTICES} is stale. Run: node scripts/build-wasm.mjs --notices`);
  process.exitCode = 1;
}
