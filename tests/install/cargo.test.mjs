// `cargo install`, from a git URL and from the crates that would be published.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { BINARY, ROOT } from '../lib/toolpage.mjs';
import { attempt, passes, REPOSITORY, run, scratch, WORKFLOW } from './lib/shell.mjs';

const MOST_BYTES = 10_000_000;

/** A repository whose one commit is the checkout as it stands. */
async function repository() {
  const cwd = scratch();
  const files = 'git ls-files -z --cached --others --exclude-standard';
  await run(['sh', '-c', `${files} | tar --null --ignore-failed-read -cT - | tar -xC "$0"`, cwd], {
    cwd: ROOT,
  });
  const identity = '-c user.name=Tests -c user.email=tests@toolpage.test -c commit.gpgsign=false';
  await run(['sh', '-c', `git init -q && git add -A && git ${identity} commit -qm Tests`], { cwd });
  return cwd;
}

/** A PATH with Rust and a C compiler on it, and no Node. */
const PATH = scratch();
for (const name of ['cargo', 'rustc', 'cc', 'as', 'ld', 'ar']) {
  fs.symlinkSync((await run(['sh', '-c', `command -v ${name}`])).trim(), path.join(PATH, name));
}

// Starts from the suite's own build of the third-party crates. A copy, since other tests are using that one.
const target = scratch();
fs.cpSync(path.dirname(BINARY), path.join(target, 'debug'), {
  recursive: true,
  preserveTimestamps: true,
  filter: (file) => !/toolpage|^incremental|^examples/.test(path.relative(path.dirname(BINARY), file)),
});
const env = { PATH, CARGO_TARGET_DIR: target, CARGO_PROFILE_DEV_DEBUG: 'false', CARGO_INCREMENTAL: '0' };

async function installs(...args) {
  const root = scratch();
  await run(['cargo', 'install', '--locked', '--debug', '--root', root, ...args], { env });
  assert.deepEqual(fs.readdirSync(path.join(root, 'bin')), ['toolpage']);
  return path.join(root, 'bin/toolpage');
}

test('cargo installs it from a git URL', async (t) => {
  const source = await repository();
  const clones = path.join(process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'), 'git');
  t.after(() =>
    run(['sh', '-c', 'rm -rf "$0"/db/"$1"-* "$0"/checkouts/"$1"-*', clones, path.basename(source)]),
  );
  const command = await installs('--git', `file://${source}`, 'toolpage');
  fs.rmSync(source, { recursive: true });
  await passes('main-job.mjs', command);
});

test('cargo installs it from its packaged crates', async () => {
  const cwd = await repository();
  const prepared = await run([process.execPath, 'packaging/prepare-crates.mjs'], { cwd, env: WORKFLOW });
  const crates = prepared
    .trim()
    .split('\n')
    .map((line) => line.split('@'));
  const selection = crates.flatMap(([name]) => ['--package', name]);
  const packaged = await attempt(
    ['cargo', 'package', '--locked', '--allow-dirty', '--no-verify', ...selection],
    { cwd, env },
  );
  assert.equal(packaged.code, 0, packaged.stderr);
  // The profile is put in that crate for its life outside the workspace.
  assert.doesNotMatch(packaged.stderr, /^warning: (?!profiles for the non root package)/m);
  fs.rmSync(cwd, { recursive: true });

  const unpacked = scratch();
  const folders = {};
  for (const [name, version] of crates) {
    const file = path.join(target, 'package', `${name}-${version}.crate`);
    assert.ok(fs.statSync(file).size < MOST_BYTES, name);
    await run(['tar', '-xzf', file], { cwd: unpacked });
    folders[name] = path.join(unpacked, `${name}-${version}`);
    const read = (file) => fs.readFileSync(path.join(folders[name], file), 'utf8');
    assert.match(read('LICENSE-MIT'), /^MIT License/, name);
    assert.match(read('LICENSE-APACHE'), /Apache License/, name);
    assert.ok(read('Cargo.toml').includes(`repository = "${REPOSITORY}"`), name);
  }
  const { toolpage, ...libraries } = folders;
  assert.match(fs.readFileSync(path.join(toolpage, 'README.md'), 'utf8'), /^# Toolpage/);
  assert.match(
    fs.readFileSync(path.join(toolpage, 'Cargo.toml'), 'utf8'),
    /\[profile\.release\][^[]*lto = "fat"/,
  );

  // The libraries are not on crates.io at this version, so their unpacked crates stand in.
  const patches = Object.entries(libraries).flatMap(([name, folder]) => [
    '--config',
    `patch.crates-io.${name}.path="${folder}"`,
  ]);
  await run(['cargo', 'update', '--workspace', ...patches], { cwd: toolpage, env });
  await passes('main-job.mjs', await installs('--path', toolpage, ...patches));
});
