// `login` in a window, and the profile that it leaves.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { ACCOUNT, SIGNED_IN, SIGNED_OUT } from '../lib/account.mjs';
import { casesOf } from '../lib/cases.mjs';
import { hands, screen, WITH_PORT } from '../lib/desktop.mjs';
import { browsersOf, eventually, processesOf } from '../lib/processes.mjs';
import { assertDone, patient } from '../lib/scenes.mjs';
import { serve } from '../lib/site.mjs';
import { CTRL_C, terminal } from '../lib/terminal.mjs';
import { user } from '../lib/toolpage.mjs';

test('a login', async (t) => {
  const me = user(t);
  const atScreen = { ...me, env: { ...me.env, DISPLAY: await screen(t) } };
  const site = await serve(t, ACCOUNT);
  const it = casesOf(t);
  const folderOf = (profile) => path.join(me.env.TOOLPAGE_HOME, 'profiles', profile);
  const call = (tool, ...flags) => me.json(...patient('call', site.url(), tool, ...flags));
  async function signIn(t, profile, ...flags) {
    const before = site.count('/signal/signed-in');
    const person = terminal(t, atScreen, 'login', site.url('/login'), '--profile', profile, ...flags);
    await person.shows(/Sign in/);
    await site.requested('/signal/signed-in', before + 1);
    return person;
  }

  const ENDINGS = {
    enter: (person) => person.type('\n'),
    interrupt: (person) => person.type(CTRL_C),
    close: async (_, t) => (await (await hands(t, folderOf('close'))).tabAt(site.url('/login'))).close(),
  };
  for (const [profile, end] of Object.entries(ENDINGS)) {
    await it(`ended by ${profile} is there in a browser without a window`, async (t) => {
      const person = await signIn(t, profile, ...(profile === 'close' ? [`--browser-arg=${WITH_PORT}`] : []));
      await end(person, t);
      const { code, screen } = await person.ended;
      assert.equal(code, 0, screen);
      assert.match(screen, new RegExp(`--profile ${profile}`));
      const visits = site.count('/login');
      assertDone(await call('whoami', '--profile', profile), SIGNED_IN);
      assert.equal(site.count('/login'), visits, 'its tab is not restored');
    });
  }

  await it('lasts through further restarts, in its own private profile only', async () => {
    for (const _ of [1, 2]) assertDone(await call('whoami', '--profile', 'enter'), SIGNED_IN);
    assertDone(await call('whoami'), SIGNED_OUT);
    assert.equal(fs.statSync(folderOf('enter')).mode & 0o077, 0);
  });

  await it('that a tool makes is kept too, and `close` frees its profile', async () => {
    assertDone(await call('whoami', '--profile', 'made'), SIGNED_OUT);
    const tab = await me.open(site.url(), ...patient('--profile', 'made'));
    await tab.call('sign_in');
    await me.run('close', tab.page);
    assertDone(await call('whoami', '--profile', 'made'), SIGNED_IN);
  });

  await it('says so when its profile is in use, and leaves the first user alone', async (t) => {
    const person = await signIn(t, 'enter');
    const { code, error } = await me.json('tools', site.url(), '--profile', 'enter');
    assert.equal(code, 4);
    assert.match(error, /enter is in use/);
    assert.match(
      (await terminal(t, atScreen, 'login', site.url(), '--profile', 'enter').ended).screen,
      /in use/,
    );
    person.type('\n');
    assert.equal((await person.ended).code, 0);
  });

  for (const victim of ['host', 'browser']) {
    await it(`survives a SIGKILL of the ${victim}`, async () => {
      const started = site.count('/signal/started');
      const { child, ended } = me.start(patient('call', site.url(), 'hang', '--profile', 'enter'));
      await site.requested('/signal/started', started + 1);
      const pids = victim === 'host' ? [child.pid] : browsersOf(me).map(({ pid }) => pid);
      process.kill(pids.at(-1), 'SIGKILL');
      await ended;
      await eventually(() => processesOf(me).length === 0);
      assertDone(await call('whoami', '--profile', 'enter'), SIGNED_IN);
    });
  }

  await it('without a screen fails, and says what it lacks', async () => {
    const { code, stderr } = await me.run('login', site.url());
    assert.equal(code, 4, stderr);
    assert.match(stderr, /display|screen/i);
  });

  await it('refuses a profile name that is a path', async () => {
    for (const name of ['../out', path.join(me.dir, 'out'), '..', '.', '', 'a/b'])
      assert.equal((await me.run('tools', site.url(), '--profile', name)).code, 2, name);
  });
});
