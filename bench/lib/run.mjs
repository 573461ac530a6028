// One run's scratch directory, fixture server and processes (Linux: reads /proc).
// A process belongs to the run if it works in that directory or descends from one that does,
// which also catches daemons that detach from their parent.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from './server.mjs';

const QUIET = {
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
  AGENT_BROWSER_NO_VERSION_CHECK: '1',
  NO_UPDATE_NOTIFIER: '1',
  LIGHTPANDA_DISABLE_TELEMETRY: 'true',
};
const BROWSER = /^(chrome|chromium|headless_shell|lightpanda)/;
const active = new Set();

function attempt(read) {
  try {
    return read();
  } catch {
    return ''; // the process ended while we were looking
  }
}

export class Run {
  static async create() {
    const run = new Run();
    run.dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'wb-')));
    run.env = { PATH: process.env.PATH, HOME: run.dir, TMPDIR: run.dir, XDG_RUNTIME_DIR: run.dir, ...QUIET };
    run.site = await serve();
    active.add(run);
    return run;
  }

  spawn([command, ...args], stdio = ['pipe', 'pipe', 'ignore']) {
    const child = spawn(command, args, { cwd: this.dir, env: this.env, stdio });
    child.on('error', (error) => console.error(error.message));
    return child;
  }

  // Runs a command to its end and returns what it printed.
  async exec(argv) {
    const child = this.spawn(argv, ['ignore', 'pipe', 'pipe']);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    const [code] = await once(child, 'close', { signal: AbortSignal.timeout(60_000) });
    if (code !== 0) throw new Error(`exit ${code}: ${output.slice(0, 400)}`);
    return output;
  }

  writeJson(name, value) {
    const file = path.join(this.dir, name);
    fs.writeFileSync(file, JSON.stringify(value));
    return file;
  }

  processes() {
    const all = fs
      .readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .map((pid) => {
        const [state, parent] = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))
          .split(') ')
          .pop()
          .split(' ');
        return {
          pid: Number(pid),
          parent: Number(parent),
          state,
          cwd: attempt(() => fs.readlinkSync(`/proc/${pid}/cwd`)),
        };
      });
    const ours = new Set(all.filter((p) => `${p.cwd}/`.startsWith(`${this.dir}/`)));
    for (const member of ours) for (const p of all) if (p.parent === member.pid) ours.add(p);
    return [...ours]
      .filter((p) => p.state !== 'Z')
      .map(({ pid }) => ({
        pid,
        browser: BROWSER.test(path.basename(attempt(() => fs.readlinkSync(`/proc/${pid}/exe`)))),
        argv: attempt(() => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8')),
      }));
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
