#!/usr/bin/env node
// Runs the binary from this platform's package. This is CommonJS because Node starts that sooner.
const fs = require('node:fs');

const { platform, arch } = process;
const isWindows = platform === 'win32';
const name = `toolpage-${isWindows ? 'windows' : platform}-${arch}`;
const GLIBC_LOADERS = { x64: '/lib64/ld-linux-x86-64.so.2', arm64: '/lib/ld-linux-aarch64.so.1' };

/** 2 is Toolpage's exit code for a wrong set-up. */
function fail(message) {
  fs.writeSync(2, `toolpage: ${message}\n`);
  process.exit(2);
}

/** A failed `execve` aborts Node, so all that can be known beforehand is checked here. */
function findBinary() {
  const { version, optionalDependencies } = require('./package.json');
  const fromSource = 'Build it from source instead: cargo install --locked toolpage';
  if (!(name in optionalDependencies)) fail(`there is no binary for ${platform} on ${arch}. ${fromSource}`);
  if (platform === 'linux' && !fs.existsSync(GLIBC_LOADERS[arch])) {
    fail(`the Linux binary needs glibc, which this system lacks. ${fromSource}`);
  }
  let binary;
  try {
    binary = require.resolve(`${name}/bin/toolpage${isWindows ? '.exe' : ''}`);
  } catch {
    fail(
      `its binary is in the optional dependency ${name}, which is not installed. That happens with ` +
        '--omit=optional, and when node_modules comes from another platform. ' +
        `Install it again here: npm install --include=optional toolpage@${version}`,
    );
  }
  try {
    fs.accessSync(binary, fs.constants.X_OK);
  } catch {
    fail(`${binary} may not be run. Give it permission with chmod +x, or install on a disk without noexec.`);
  }
  return binary;
}

/** Windows has no `execve`. Its console sends Ctrl-C to both processes, and Node's children end with it. */
function runAsChild(binary, args) {
  process.on('SIGINT', () => {});
  const { error, status } = require('node:child_process').spawnSync(binary, args, { stdio: 'inherit' });
  if (error) fail(`cannot run ${binary}: ${error.message}`);
  process.exitCode = status ?? 4;
}

const binary = findBinary();
const args = process.argv.slice(2);
if (process.execve && !isWindows) process.execve(binary, [binary, ...args], process.env);
else runAsChild(binary, args);
