// The memory of a running host (Linux). Its browser is a process of its own, and is not counted.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

export const MIB = 2 ** 20;

/** Makes allocations fail past `mib` more than now. Call it once the browser runs, which would inherit the cap. */
export function capMemory(pid, mib) {
  const kib = Number(fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmData:\s*(\d+)/)[1]);
  execFileSync('prlimit', [`--pid=${pid}`, `--data=${kib * 1024 + mib * MIB}`]);
}
