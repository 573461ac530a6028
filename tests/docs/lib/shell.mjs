// A reader's shell, in a scratch copy of the examples, with the binary on its PATH and an empty home.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { QUESTION } from '../../lib/terminal.mjs';
import { BINARY, ROOT, user } from '../../lib/toolpage.mjs';
import { patternOf } from './markdown.mjs';

const SERVES = /# runs until Ctrl-C$/;
const ADDRESS = /(http:\/\/127\.0\.0\.1:\S+)\n/;
const ANSWER = new RegExp(`${QUESTION.source}(.*\n)`);

export function shell(t) {
  const me = user(t);
  const checkout = path.join(me.dir, 'checkout');
  const bin = path.join(me.dir, 'bin');
  fs.cpSync(path.join(ROOT, 'examples'), path.join(checkout, 'examples'), { recursive: true });
  // The real scripts/run builds the binary, and then passes its arguments on.
  for (const link of [path.join(bin, 'toolpage'), path.join(checkout, 'scripts/run')]) {
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(BINARY, link);
  }
  const env = { ...me.env, PATH: `${bin}:${me.env.PATH}`, SHELL: 'bash', NO_COLOR: '1' };
  const lastFolder = path.join(me.dir, 'last-folder');
  fs.writeFileSync(lastFolder, checkout);
  const cwd = () => fs.readFileSync(lastFolder, 'utf8');

  /** Gives the exit code and both streams as one text. With an `answer`, a person types it at a terminal. */
  async function run(command, { answer, extraEnv } = {}) {
    const serves = SERVES.test(command);
    const script = `exec 2>&1; trap 'printf %s "$PWD" >"$HOME/last-folder"' EXIT; ${serves ? 'exec' : ''} ${command}`;
    const [program, ...args] = answer ? ['script', '-qefc', script, '/dev/null'] : ['bash', '-c', script];
    const child = spawn(program, args, { cwd: cwd(), env: { ...env, ...extraEnv } });
    const closed = once(child, 'close');
    me.cleanups.push(() => child.kill() && closed);
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
    async function printed(pattern) {
      while (!pattern.test(output)) {
        const [first] = await Promise.race([once(child.stdout, 'data'), closed]);
        assert.ok(typeof first === 'string', `${command} ended before it printed ${pattern}:\n${output}`);
      }
      return pattern.exec(output);
    }
    if (answer) await printed(QUESTION).then(() => child.stdin.write(answer));
    else child.stdin.end();
    if (serves) {
      const { status } = await fetch((await printed(ADDRESS))[1]);
      assert.ok([200, 401].includes(status), `${command} answered ${status}`);
      child.kill('SIGINT');
    }
    const [code] = await closed;
    return { code, output: output.replaceAll('\r\n', '\n') };
  }

  /** Runs a command as the manual gives it. It succeeds, unless its comment is `# exit code N`. */
  async function follow({ command, shown }) {
    const { code, output } = await run(command, { answer: shown?.match(ANSWER)?.[1] });
    const happened = `$ ${command}\n${output}(exit code ${code})`;
    assert.equal(code, Number(/# exit code (\d+)$/.exec(command)?.[1] ?? 0), happened);
    if (shown !== undefined)
      assert.match(output, patternOf(shown), `${happened}\nThe manual shows:\n${shown}`);
    return output;
  }

  const resolve = (file) => path.resolve(cwd(), file.replace('$TOOLPAGE_HOME', env.TOOLPAGE_HOME));
  return { me, env, cwd, resolve, run, follow };
}
