// Finds the processes that belong to one test's user (Linux).
import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';

function read(action) {
  try {
    return action();
  } catch {
    return ''; // it ended while we were looking
  }
}

/** Live processes that work in the user's folder, or descend from one that does. */
export function processesOf({ dir }) {
  const all = fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      const [state, parent] = read(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))
        .split(') ')
        .pop()
        .split(' ');
      return {
        pid: Number(pid),
        parent: Number(parent),
        state,
        cwd: read(() => fs.readlinkSync(`/proc/${pid}/cwd`)),
      };
    });
  const ours = new Set(all.filter(({ cwd }) => `${cwd}/`.startsWith(`${dir}/`)));
  for (const member of ours) for (const other of all) if (other.parent === member.pid) ours.add(other);
  return [...ours]
    .filter(({ state }) => state !== 'Z')
    .map(({ pid }) => ({
      pid,
      name: read(() => fs.readFileSync(`/proc/${pid}/comm`, 'utf8')).trim(),
      command: read(() => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8')).replaceAll('\0', ' '),
    }));
}

/** Firefox starts renderers ahead of need, and renames one when it is given a site. */
const SPARE = 'Web Content';

export const renderersOf = (user) =>
  processesOf(user).filter(
    ({ name, command }) => name !== SPARE && /--type=renderer|-contentproc .* tab ?$/.test(command),
  );

export const browsersOf = (user) =>
  processesOf(user).filter(
    ({ command }) => command.includes('--remote-debugging-') && !command.includes('--type='),
  );

const GIVE_UP_MS = 60_000;

/** For what has no event to wait on, such as the end of a process that is not our child. */
export async function eventually(condition) {
  for (const end = Date.now() + GIVE_UP_MS; Date.now() < end; await pause(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`never came true: ${condition}`);
}
