// Standing decisions, by flag and in the user's config.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { overStdio, SESSIONS } from '../lib/clients.mjs';
import { assertDone, assertEnded, form, namesOf, OTHER, patient, tabOf } from '../lib/scenes.mjs';
import { shop, shopPage } from '../lib/shop.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const ROUTES = {
  '/': shopPage(
    `tool('both', () => ran('both'), { annotations: { readOnlyHint: true, consequentialHint: true } });
    tool('dump_state', () => 'state', { annotations: { readOnlyHint: true, debugging: true } });
    document.querySelector('iframe').src = ${OTHER} + '/frame';`,
    `${form('send', 'action="/signal/sent"')}<iframe allow="tools"></iframe>`,
  ),
  '/frame': shopPage(),
};

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

async function outcomes(tab, ...tools) {
  const all = [];
  for (const tool of tools) all.push((await tab.call(tool)).outcome);
  return all;
}

for (const source of ['flags', 'config']) {
  test(`policy from ${source}`, async (t) => {
    const me = user(t);
    const { site, url, runs } = await shop(t, ROUTES);
    const it = casesOf(t);
    async function openWith(t, policy) {
      const entries = Object.entries(policy);
      const flags = entries.flatMap(([key, value]) =>
        value === true ? [`--${key}`] : value.map((item) => `--${key}=${item}`),
      );
      const config = entries.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join('');
      if (source === 'config') write(path.join(me.env.TOOLPAGE_HOME, 'config.toml'), config);
      const { page } = await me.open(url, ...patient(...(source === 'flags' ? flags : [])));
      t.after(() => me.run('close', page));
      runs();
      return tabOf(me, page);
    }

    await it('a standing approval is for one tool of one origin, and not for its dialogs', async (t) => {
      const grants = ['pay', 'book', 'erase'].map((tool) => `${site.origin}=${tool}`);
      const tab = await openWith(t, { 'allow-tool': [...grants, `${site.otherOrigin}=both`] });
      assertDone(await tab.call('pay', 'to=Ana'), 'paid Ana');
      assertDone(await tab.call('book', 'guest=Bo'), 'booked Bo');
      const framed = (await tab.names()).find((name) => name.startsWith('pay~'));
      assert.deepEqual(await outcomes(tab, 'both', framed, 'erase'), ['pending', 'pending', 'pending']);
      assert.deepEqual(runs(), ['paid Ana', 'booked Bo']);
    });

    await it('ask covers all that is not read-only, and debugging tools can be asked for', async (t) => {
      const tab = await openWith(t, { ask: true, 'debugging-tools': true });
      assert.deepEqual(await outcomes(tab, 'look', 'dump_state'), ['done', 'done']);
      assert.deepEqual(await outcomes(tab, 'note', 'send', 'both'), ['pending', 'pending', 'pending']);
      assert.deepEqual([runs(), site.count('/signal/sent')], [[], 0]);
    });

    await it('read-only wins over --yes and over a standing approval', async (t) => {
      const tab = await openWith(t, { 'read-only': true, 'allow-tool': [`${site.origin}=pay`] });
      assertDone(await tab.call('look'), 'seen');
      for (const tool of ['note', 'pay', 'both', 'send'])
        assertEnded(await tab.call(tool, '--yes'), 'denied', /read-only/);
      assertEnded(await tab.call('book', 'guest=Ana', '--yes'), 'denied');
      assertDone(await tab.call('run', 'code=booking.guest.value'), '');
      assert.deepEqual([runs(), site.count('/signal/sent')], [[], 0]);
    });
  });
}

test("the default policy is widened neither by a project's files nor later", async (t) => {
  const me = user(t);
  const { site, url, runs } = await shop(t, ROUTES);
  const grant = `${site.origin}=pay`;
  const project = path.join(me.dir, 'project');
  const wide = `allow-tool = ["${grant}"]\ndebugging-tools = true\n`;
  for (const name of ['config.toml', 'toolpage.toml', '.toolpage/config.toml', 'toolpage/config.toml'])
    write(path.join(project, name), wide);
  write(path.join(project, '.env'), 'TOOLPAGE_HOME=.\n');
  const inProject = { ...me, dir: project };
  const { use, client } = await overStdio(t, inProject, SESSIONS, [url]);
  assert.equal(outcomeOf(await use('pay')), 'pending');
  assert.ok(!namesOf((await client.listTools()).tools).includes('dump_state'));
  assert.doesNotMatch(textOf(await use('tools')), /dump_state/);
  assert.equal(outcomeOf(await use('call', { tool: 'dump_state' })), 'invalid');
  assert.doesNotMatch(textOf(await use('call', { tool: 'dump_stat' })), /dump_state/);

  // Empty or relative settings must not make the working folder the user's own.
  for (const odd of ['', '.']) {
    const env = { ...me.env, TOOLPAGE_HOME: '', XDG_CONFIG_HOME: odd };
    assert.equal((await me.start(patient('call', url, 'pay'), { cwd: project, env }).ended).code, 3);
  }

  const tab = tabOf(me, (await me.open(url, ...patient())).page);
  assertEnded(await tab.call('pay', '--allow-tool', grant), 'invalid', /--allow-tool/);
  assertEnded(await tab.call('note', '--read-only'), 'invalid', /--read-only/);
  assert.deepEqual(runs(), []);
});

test('a mistake in a policy stops the command', async (t) => {
  const me = user(t);
  const { site, url } = await shop(t);
  for (const grant of ['pay', '*=pay', `${site.origin}=*`, `${site.origin}/cart=pay`, `${site.origin}=`])
    assert.equal((await me.run('tools', url, '--allow-tool', grant)).code, 2, grant);
  for (const config of ['read_only = true', 'read-only = "yes"', 'allow-origin = ["*"]', 'ask = ']) {
    write(path.join(me.env.TOOLPAGE_HOME, 'config.toml'), config);
    const { code, stderr } = await me.run('tools', url);
    assert.equal(code, 2, config);
    assert.match(stderr, /config\.toml/);
  }
  assert.deepEqual(site.requests, []);
});
