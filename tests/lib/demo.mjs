// Starts `toolpage demo`, which runs until it is stopped.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { BINARY } from './toolpage.mjs';

/** Resolves to the process and the address that it printed. */
export async function serveDemo(t, { dir, env }, ...flags) {
  const child = spawn(BINARY, ['demo', '--json', ...flags], {
    cwd: dir,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => child.kill('SIGKILL'));
  const [line] = await once(createInterface(child.stdout), 'line');
  return { child, url: JSON.parse(line).url };
}
