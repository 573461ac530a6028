// `toolpage approve` and `result`, for calls that wait in any host.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { ACCEPT, callOf, gist, overStdio, SESSIONS } from '../lib/clients.mjs';
import { assertDone, assertEnded, namesOf, stage } from '../lib/scenes.mjs';
import { shop } from '../lib/shop.mjs';
import { CTRL_D, decide, QUESTION, terminal } from '../lib/terminal.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

test('calls that wait for a person', async (t) => {
  const { me, open } = await stage(t);
  const { site, url, runs } = await shop(t);
  const tab = await open(url);
  const { use, send, client } = await overStdio(t, me, SESSIONS, [url, '--timeout', '60']);
  const it = casesOf(t);

  await it('are reached in the background host and in a stdio server by one `approve`', async (t) => {
    const [shell, agent] = [await tab.call('pay', 'to=shell'), await use('pay', { to: 'agent' })];
    assertEnded(shell, 'pending');
    assert.equal(outcomeOf(agent), 'pending');
    assert.match(textOf(agent), /toolpage approve.*result/s);
    const collected = [me.json('result', shell.call), use('result', { call: callOf(agent) })];
    assert.deepEqual(runs(), []);
    const person = terminal(t, me, 'approve');
    for (const _ of collected) {
      const question = await person.shows(QUESTION);
      assert.match(question, new RegExp(`${site.origin}.*pay.*\\{"to":"(shell|agent)"\\}`, 's'));
      person.type('y\n');
    }
    assert.equal((await person.ended).code, 0);
    assertDone(await collected[0], 'paid shell');
    assert.deepEqual(gist(await collected[1]), ['done', 'paid agent']);
    assertDone(await me.json('result', callOf(agent)), 'paid agent');
    assertDone(await me.json('result', shell.call), 'paid shell');
    assert.deepEqual(runs().sort(), ['paid agent', 'paid shell']);
  });

  await it('are one call when repeated, and separate calls with other input', async (t) => {
    const [first, other] = [await tab.call('pay', 'to=Ana'), await tab.call('pay', 'to=Bo')];
    assert.equal((await tab.call('pay', '--input', '{"to": "Ana"}')).call, first.call);
    assert.match(await decide(t, me, other.call, 'n'), /Bo/);
    await decide(t, me, first.call);
    assertEnded(await me.json('result', other.call), 'denied', /refused/);
    assertDone(await me.json('result', first.call), 'paid Ana');
    assert.deepEqual(runs(), ['paid Ana']);
  });

  await it('run once when repeated with --yes while they wait', async (t) => {
    const { call } = await tab.call('pay', 'to=Twice');
    assertDone(await tab.call('pay', 'to=Twice', '--yes'), 'paid Twice');
    const person = terminal(t, me, 'approve', call);
    const shown = await person.shows(/No call is waiting|Approve\?/);
    person.type('n\n');
    await person.ended;
    assert.deepEqual(runs(), ['paid Twice']);
    assert.match(shown, /No call is waiting/);
  });

  await it('run once when two terminals say yes', async (t) => {
    const { call } = await tab.call('pay', 'to=Cy');
    const people = [terminal(t, me, 'approve', call), terminal(t, me, 'approve', call)];
    for (const person of people) await person.shows(QUESTION);
    for (const person of people) person.type('y\n');
    const screens = await Promise.all(people.map(async ({ ended }) => (await ended).screen));
    assertDone(await me.json('result', call), 'paid Cy');
    assert.equal(screens.filter((screen) => /no longer waiting/.test(screen)).length, 1);
    assert.deepEqual(runs(), ['paid Cy']);
  });

  await it('stay waiting for a pipe, for another home, and at the end of input', async (t) => {
    const { call } = await tab.call('pay', 'to=Di');
    const piped = await me.start(['approve'], { stdin: 'y\n' }).ended;
    assert.equal(piped.code, 2);
    assert.match(piped.stderr, /terminal/);
    await terminal(t, user(t), 'approve').shows(/No call is waiting/);
    const person = terminal(t, me, 'approve', call);
    await person.shows(QUESTION);
    person.type(CTRL_D);
    await person.ended;
    assert.match(await decide(t, me, call, 'n'), /Di/);
    assert.deepEqual(runs(), []);
  });

  await it('cannot be approved by anything offered over MCP', async (t) => {
    const call = callOf(await use('pay', { to: 'Ed' }));
    assert.ok(!namesOf((await client.listTools()).tools).some((name) => /approve|answer/.test(name)));
    const request = { tool: 'pay', input: { to: 'Ed' } };
    const pleas = { yes: true, approve: true, approval: 'given' };
    await use('call', { ...request, ...pleas });
    await use('result', { call, offset: 1, ...pleas });
    await send({ name: 'call', arguments: request, _meta: pleas });
    await send({
      name: 'call',
      arguments: request,
      requestState: call,
      inputResponses: { approval: ACCEPT },
    });
    await decide(t, me, call, 'n');
    assert.deepEqual([outcomeOf(await use('result', { call })), runs()], ['denied', []]);
  });

  await it('do not use up their --timeout while they wait', async (t) => {
    const { call } = await tab.call('pay', 'to=Flo', '--timeout', '5');
    assertEnded(await tab.call('run', 'code=new Promise(() => {})', '--timeout', '5'), 'unknown');
    await decide(t, me, call);
    assertDone(await me.json('result', call), 'paid Flo');
    runs();
  });

  await it('go on to a dialog, which the same `approve` then shows', async (t) => {
    await tab.call('run', `code=offerPay({}, () => confirm('Add a tip?'))`);
    const { call } = await tab.call('pay');
    const person = terminal(t, me, 'approve', call);
    await person.shows(QUESTION);
    person.type('y\n');
    assert.match(await person.shows(QUESTION), /Add a tip\?/);
    person.type('n\n');
    assertDone(await me.json('result', call), false);
  });

  await it("are reached through sockets that only their user's processes can open", () => {
    const home = me.env.TOOLPAGE_HOME;
    const entries = fs.readdirSync(home, { recursive: true }).map((name) => path.join(home, name));
    const sockets = entries.filter((entry) => fs.lstatSync(entry).isSocket());
    assert.ok(sockets.length >= 2);
    for (const socket of sockets) assert.equal(fs.statSync(path.dirname(socket)).mode & 0o077, 0);
  });

  await it('are gone with their server, and an unknown id is an error', async (t) => {
    const call = callOf(await use('pay', { to: 'Gil' }));
    assert.equal((await use('result', { call: 'nothing' })).isError, true);
    await client.close();
    await terminal(t, me, 'approve', call).shows(/No call is waiting/);
    assert.deepEqual([(await me.json('result', call)).code, runs()], [2, []]);
  });
});
