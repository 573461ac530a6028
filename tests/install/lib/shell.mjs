// Folders outside the checkout, and the commands that a person would run in them.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '../../lib/toolpage.mjs';

/** Where scripts/setup installs programs. */
const TOOLS = path.join(ROOT, 'target/tools');
export const pythonTool = (name) => path.join(TOOLS, 'python/bin', name);

/** What the release workflow's context would give. */
export const WORKFLOW = { GITHUB_SERVER_URL: 'https://forge.test', GITHUB_REPOSITORY: 'Some-Owner/tools' };
export const REPOSITORY = 'https://forge.test/Some-Owner/tools';

const outside = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tp-install-')));
process.on('exit', () => fs.rmSync(outside, { recursive: true, force: true }));

/** A new folder that holds `files`, until the tests end. */
export const scratch = (files = {}) => write(fs.mkdtempSync(path.join(outside, 'scratch-')), files);

export function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    fs.writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  return dir;
}

export async function attempt([command, ...args], { cwd = outside, env } = {}) {
  // With this variable, a Node that runs tests would report to our runner.
  const all = { ...process.env, NODE_TEST_CONTEXT: undefined, ...env };
  const child = spawn(command, args, { cwd, env: all, stdio: ['ignore', 'pipe', 'pipe'] });
  const [[code], stdout, stderr] = await Promise.all([
    once(child, 'close'),
    text(child.stdout),
    text(child.stderr),
  ]);
  return { code, stdout, stderr };
}

/** Gives what a command printed, if it succeeds. */
export async function run(command, options) {
  const { code, stdout, stderr } = await attempt(command, options);
  assert.equal(code, 0, `${command.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

/** Runs a file of tests from installed/ on the `toolpage` at `command`. */
export async function passes(file, command, env) {
  const tests = path.join(import.meta.dirname, '../installed', file);
  const report = await run([process.execPath, '--test-reporter=tap', tests], {
    env: { TOOLPAGE_BIN: command, ...env },
  });
  assert.match(report, /^# pass [1-9]/m);
}
