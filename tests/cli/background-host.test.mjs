import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import test from 'node:test';
import { browsersOf, eventually, processesOf } from '../lib/processes.mjs';
import { PATIENT, stage, stageOpen } from '../lib/stage.mjs';
import { user } from '../lib/toolpage.mjs';

const PING = `tool('ping', () => 'pong');`;
const socketOf = (me) => path.join(me.env.TOOLPAGE_HOME, 'run/host.sock');
const hostsOf = (me) => processesOf(me).filter(({ command }) => / background /.test(command));
const allEnded = (me) => eventually(() => processesOf(me).length === 0);

async function ask(me, message) {
  const socket = net.connect(socketOf(me));
  socket.write(`${JSON.stringify(message)}\n`);
  const [line] = await once(createInterface(socket), 'line');
  socket.destroy();
  return JSON.parse(line);
}

test('commands that race start one host, private to its user, which ends with its last page', async (t) => {
  const { me, url } = await stage(t, PING);
  const tabs = await Promise.all([1, 2, 3, 4].map(() => me.open(url, ...PATIENT)));
  assert.deepEqual(tabs.map(({ page }) => page).sort(), ['@1', '@2', '@3', '@4']);
  assert.deepEqual([hostsOf(me).length, browsersOf(me).length], [1, 1]);

  for (const file of [socketOf(me), path.dirname(socketOf(me))]) {
    const { mode, uid } = fs.statSync(file);
    assert.deepEqual([mode & 0o077, uid], [0, process.getuid()], file);
  }

  const last = tabs.pop();
  for (const { page } of tabs) await me.run('close', page);
  assert.equal((await last.call('ping')).value, 'pong');
  await me.run('close', last.page);
  await allEnded(me);
  assert.equal(fs.existsSync(socketOf(me)), false);
});

test('a host whose first page does not open ends too', async (t) => {
  const { me, site } = await stage(t);
  assert.equal((await me.json('open', site.url('/missing'), ...PATIENT)).code, 4);
  await allEnded(me);
});

test('an unused page is closed after --idle, and the others stay', async (t) => {
  const { me, url, tab } = await stageOpen(t, PING);
  await me.open(url, '--idle', '0.5', ...PATIENT);
  await eventually(async () => (await me.json('pages')).pages.length === 1);
  assert.equal((await tab.call('ping')).value, 'pong');

  await me.open(url, '--idle', '0.5', ...PATIENT);
  await me.run('close', tab.page);
  await allEnded(me);
});

test('a host keeps its pages when another version speaks, and obeys only its close --all', async (t) => {
  const { me, tab } = await stageOpen(t, PING);
  for (const request of [{ Close: { page: tab.page } }, { NotYetInvented: [] }])
    assert.ok((await ask(me, { protocol: 9999, request })).OtherVersion);
  assert.equal((await tab.call('ping')).value, 'pong');

  assert.ok((await ask(me, { protocol: 9999, request: 'CloseAll' })).Ok);
  await allEnded(me);
});

test('a command leaves a host of another version alone, and says how to go on', async (t) => {
  const me = user(t);
  const requests = [];
  const other = net.createServer((socket) => {
    socket.on('error', () => {});
    createInterface(socket).once('line', (line) => {
      requests.push(JSON.stringify(JSON.parse(line).request));
      socket.end(`${JSON.stringify({ OtherVersion: { version: '99.0.0', program: '/opt/toolpage' } })}\n`);
    });
  });
  fs.mkdirSync(path.dirname(socketOf(me)), { recursive: true });
  await once(other.listen(socketOf(me)), 'listening');
  t.after(() => other.close());

  fs.writeFileSync(path.join(me.dir, 'index.html'), '');
  for (const command of [['pages'], ['open', '.'], ['call', '@1', 'ping']]) {
    const { code, error } = await me.json(...command);
    assert.equal(code, 2);
    assert.match(error, /99\.0\.0.*close --all/);
  }
  assert.doesNotMatch(requests.join(), /Close/);
  assert.deepEqual(hostsOf(me), []);
});

test('a killed host is replaced, and its handles stay dead', async (t) => {
  const { me, url, tab } = await stageOpen(t, PING);
  process.kill(hostsOf(me)[0].pid, 'SIGKILL');
  await allEnded(me);
  assert.deepEqual(await me.json('pages'), { code: 0, pages: [] });
  assert.equal((await me.open(url, ...PATIENT)).page, '@2');
  assert.equal((await tab.call('ping')).outcome, 'invalid');
});

test('a home too long for a socket path works, apart from its neighbour', async (t) => {
  const { me, url } = await stage(t, PING);
  const home = path.join(me.dir, 'año largo '.repeat(20));
  me.env.TOOLPAGE_HOME = `${home}a`;
  const tab = await me.open(url, ...PATIENT);
  assert.equal((await tab.call('ping')).value, 'pong');
  const env = { ...me.env, TOOLPAGE_HOME: `${home}b` };
  assert.deepEqual(JSON.parse((await me.start(['pages', '--json'], { env }).ended).stdout), { pages: [] });
  await me.run('close');
  await allEnded(me);
});
