import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { browsersOf, eventually, processesOf } from '../lib/processes.mjs';
import { PATIENT, stage } from '../lib/stage.mjs';
import { BINARY } from '../lib/toolpage.mjs';

const SCRIPT = `tool('hold', () => fetch('/hold/it').then(() => 1));`;

/** Each starts a host with a page, and returns its process id and the way to end it normally. */
const HOSTS = {
  async 'a one-shot call'({ me, site, url }) {
    const { child, ended } = me.start(['call', url, 'hold', ...PATIENT]);
    await Promise.race([site.requested('/hold/it'), ended]);
    return { pid: child.pid, finish: () => site.release('/hold/it') };
  },
  async 'an MCP server'({ me, site, url }, t) {
    // Not the SDK's client, whose close() would send a signal to a server that stayed.
    const child = spawn(BINARY, ['mcp', url, ...PATIENT], { cwd: me.dir, env: me.env });
    t.after(() => child.kill('SIGKILL'));
    await site.requested('/');
    return { pid: child.pid, finish: () => child.stdin.end() };
  },
  async 'the background host'({ me, url }) {
    await me.open(url, ...PATIENT);
    const { pid } = processesOf(me).find(({ command }) => / background /.test(command));
    return { pid, finish: () => me.run('close') };
  },
};

function isAlive({ pid }) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

for (const [host, start] of Object.entries(HOSTS)) {
  for (const signal of [undefined, 'SIGTERM', 'SIGKILL']) {
    test(`${host} leaves no process or profile after ${signal ?? 'a normal end'}`, async (t) => {
      const staged = await stage(t, SCRIPT);
      const { me } = staged;
      me.env.TMPDIR = path.join(me.dir, 'tmp');
      fs.mkdirSync(me.env.TMPDIR);
      const { pid, finish } = await start(staged, t);
      // Noted now, since an orphan that has left the user's folder could not be found later.
      const started = processesOf(me);
      const [, profile] = browsersOf(me)[0].command.match(/--user-data-dir=(\S+)/);
      assert.ok(fs.existsSync(profile));

      if (signal) process.kill(pid, signal);
      else await finish();

      await eventually(() => !started.some(isAlive) && processesOf(me).length === 0);
      assert.equal(fs.existsSync(path.dirname(profile)), false, profile);
      assert.deepEqual(fs.readdirSync(me.env.TMPDIR), []);
    });
  }
}

test('nothing that a page stores reaches the next run', async (t) => {
  const { me, url } = await stage(
    t,
    `tool('visit', () => {
      const found = [localStorage.length, document.cookie];
      localStorage.seen = document.cookie = 'seen=1; max-age=3600';
      return found;
    });`,
  );
  for (const run of ['first', 'second'])
    assert.deepEqual((await me.json('call', url, 'visit', ...PATIENT)).value, [0, ''], run);
});
