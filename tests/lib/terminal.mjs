// A person at a terminal: runs the binary on a real pty, through util-linux's `script`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BINARY } from './toolpage.mjs';

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

export const QUESTION = /Approve\? \[y\/N\] /;
export const CTRL_C = '\x03';
export const CTRL_D = '\x04';

export function terminal(t, me, ...args) {
  const command = `exec ${[BINARY, ...args].map(quoted).join(' ')}`;
  const child = spawn('script', ['-qefc', command, '/dev/null'], {
    cwd: me.dir,
    env: { ...me.env, SHELL: '/bin/sh', NO_COLOR: '1' },
  });
  t.after(() => child.kill('SIGKILL'));
  child.stdin.on('error', () => {});
  let screen = '';
  let read = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  const ended = once(child, 'close').then(([code]) => ({ code, screen: screen.replaceAll('\r\n', '\n') }));
  return {
    ended,
    type: (keys) => child.stdin.write(keys),
    /** Waits for `pattern` to appear anew, and gives all that was printed since the last wait. */
    async shows(pattern) {
      while (!pattern.test(screen.slice(read))) {
        const end = await Promise.race([once(child.stdout, 'data'), ended]);
        if ('code' in end) throw new Error(`ended with ${end.code} before showing ${pattern}:\n${screen}`);
      }
      const text = screen.slice(read);
      read = screen.length;
      return text.replaceAll('\r\n', '\n');
    },
  };
}

/** Runs `toolpage approve` on one call, answers its question, and gives the question as it was shown. */
export async function decide(t, me, call, answer = 'y') {
  const person = terminal(t, me, 'approve', call);
  const question = await person.shows(QUESTION);
  person.type(`${answer}\n`);
  await person.ended;
  return question;
}
