// One run's scratch directory, fixture server and processes (Linux: reads /proc).
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesOf } from '../../tests/lib/processes.mjs';
import { serve } from './server.mjs';

const QUIET = {
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
  AGENT_BROWSER_NO_VERSION_CHECK: '1',
  NO_UPDATE_NOTIFIER: '1',
  LIGHTPANDA_DISABLE_TELEMETRY: 'true',
};

/** What `action` gives, or nothing if its process ended while we were looking. */
function attempt(action) {
  try {
    return action();
  } catch {
    return '';
  }
}

const BROWSER = /^(chrome|chromium|headless_shell|lightpanda)/;
const active = new Set();

export class Run {
  static async create() {
    const run = new Run();
    run.dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'wb-')));
    run.env = { PATH: process.env.PATH, HOME: run.dir, TMPDIR: run.dir, XDG_RUNTIME_DIR: run.dir, ...QUIET };
    run.site = await serve();
    active.add(run);
    return run;
  }

  spawn([command, ...args], stdio = ['pipe', 'pipe', 'ignore'], env = {}) {
    const child = spawn(command, args, { cwd: this.dir, env: { ...this.env, ...env }, stdio });
    child.on('error', (error) => console.error(error.message));
    return child;
  }

  // Runs a command to its end and returns its standard output.
  async exec(argv, env = {}) {
    const child = this.spawn(argv, ['ignore', 'pipe', 'pipe'], env);
    const closed = once(child, 'close', { signal: AbortSignal.timeout(300_000) });
    const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
    if (code !== 0) throw new Error(`exit ${code}: ${(errors + output).slice(0, 400)}`);
    return output;
  }

  writeJson(name, value) {
    const file = path.join(this.dir, name);
    fs.writeFileSync(file, JSON.stringify(value));
    return file;
  }

  processes() {
    const program = (pid) => path.basename(attempt(() => fs.readlinkSync(`/proc/${pid}/exe`)));
    return processesOf(this).map((each) => ({ ...each, browser: BROWSER.test(program(each.pid)) }));
  }

  memory() {
    const pssKb = ({ pid }) =>
      Number(
        /^Pss:\s+(\d+)/m.exec(attempt(() => fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8')))?.[1] ?? 0,
      );
    const megabytes = (list) => list.reduce((sum, p) => sum + pssKb(p), 0) / 1024;
    const all = this.processes();
    return { hostMb: megabytes(all.filter((p) => !p.browser)), totalMb: megabytes(all) };
  }

  async close() {
    for (let left = this.processes(); left.length; left = await sleep(30).then(() => this.processes())) {
      for (const { pid } of left) attempt(() => process.kill(pid, 'SIGKILL'));
    }
    this.site.close();
    fs.rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
    active.delete(this);
  }
}

export async function withRun(body) {
  const run = await Run.create();
  try {
    return await body(run);
  } finally {
    await run.close();
  }
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => Promise.all([...active].map((run) => run.close())).then(() => process.exit(1)));
}
