// The npm launcher cannot be told from the binary. TOOLPAGE_BIN is the launcher.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serveDemo } from '../../lib/demo.mjs';
import { eventually, processesOf } from '../../lib/processes.mjs';
import { page, serve } from '../../lib/site.mjs';
import { PATIENT } from '../../lib/stage.mjs';
import { CTRL_C, QUESTION, terminal } from '../../lib/terminal.mjs';
import { user } from '../../lib/toolpage.mjs';

const PAGE = page(`
  tool('echo', (input) => input);
  tool('pay', () => 'paid', { annotations: { consequentialHint: true } });
  tool('hang', () => fetch('/hold/hang'));`);
const binaryOf = (me) => processesOf(me).find(({ name }) => name === 'toolpage');

test("the binary takes Node's place", async (t) => {
  const me = user(t);
  const { child } = await serveDemo(t, me, '--no-open');
  assert.equal(binaryOf(me).pid, child.pid);
});

test('arguments, input, output and exit codes pass unchanged', async (t) => {
  const site = await serve(t, { '/': PAGE });
  const me = user(t);
  const tab = await me.open(site.url(), ...PATIENT);
  const text = ` "$HOME" 'é' \\ * \n😀`;
  assert.deepEqual((await tab.call('echo', `text=${text}`)).value, { text });
  const large = { text: text.repeat(20_000) };
  const echoed = await me.start(['call', tab.page, 'echo', '--input', '-', '--json'], {
    stdin: JSON.stringify(large),
  }).ended;
  assert.deepEqual([echoed.code, echoed.stderr, JSON.parse(echoed.stdout).value], [0, '', large]);
  assert.equal((await tab.call('pay')).code, 5);
  const wrong = await me.run('--no-such-flag');
  assert.deepEqual([wrong.code, wrong.stdout], [2, '']);
  assert.match(wrong.stderr, /--no-such-flag/);
});

test('a signal ends a call properly, whether sent to the process or to its group', async (t) => {
  const site = await serve(t, { '/': PAGE });
  const me = user(t);
  const tab = await me.open(site.url(), ...PATIENT);
  let calls = 0;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    for (const sign of [1, -1]) {
      const { child, ended } = me.start(['call', tab.page, 'hang', '--json'], { detached: true });
      await site.requested('/hold/hang', ++calls);
      process.kill(sign * child.pid, signal);
      const { code, stdout } = await ended;
      assert.deepEqual([code, JSON.parse(stdout).outcome], [4, 'unknown']);
      await site.release('/hold/hang');
    }
  }
});

test('at a terminal, a person can answer a question and press Ctrl-C', async (t) => {
  const site = await serve(t, { '/': PAGE });
  const me = user(t);
  const tab = await me.open(site.url(), ...PATIENT);
  const paying = terminal(t, me, 'call', tab.page, 'pay');
  await paying.shows(QUESTION);
  paying.type('y\n');
  assert.match((await paying.ended).screen, /paid/);

  const waiting = terminal(t, me, 'call', tab.page, 'hang', '--json');
  await site.requested('/hold/hang');
  waiting.type(CTRL_C);
  const { code, screen } = await waiting.ended;
  assert.equal(code, 4);
  assert.match(screen, /"unknown"/);
});

test('killing it leaves neither the binary nor its browser', async (t) => {
  const site = await serve(t, { '/': PAGE });
  const me = user(t);
  const { child } = me.start(['call', site.url(), 'hang', ...PATIENT]);
  await site.requested('/hold/hang');
  child.kill('SIGKILL');
  await eventually(() => processesOf(me).length === 0);
});
