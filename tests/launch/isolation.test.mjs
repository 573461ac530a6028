import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { browsersOf, processesOf, renderersOf } from '../lib/processes.mjs';
import { page } from '../lib/site.mjs';
import { PATIENT, stage } from '../lib/stage.mjs';
import { BINARY } from '../lib/toolpage.mjs';

const IS_ROOT = process.getuid() === 0;
const NOBODY = 65534;
const TCP_LISTEN = '0A';

function descriptorsOf({ pid }) {
  const unlessGone = (read) => {
    try {
      return read();
    } catch {
      return []; // it has closed, or belongs to a sandbox that we may not look into
    }
  };
  return unlessGone(() => fs.readdirSync(`/proc/${pid}/fd`)).flatMap((fd) =>
    unlessGone(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)),
  );
}

const listeningSockets = () =>
  ['/proc/net/tcp', '/proc/net/tcp6']
    .filter((table) => fs.existsSync(table))
    .flatMap((table) => fs.readFileSync(table, 'utf8').split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === TCP_LISTEN)
    .map((row) => `socket:[${row[9]}]`);

const statusOf = (pid, field) =>
  fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(new RegExp(`^${field}:\\s*(.*)$`, 'm'))[1];

test('the browser is driven over a pipe, with a private profile and our features merged', async (t) => {
  const { me, url } = await stage(t, `tool('language', () => navigator.language);`);
  me.env.TOOLPAGE_BROWSER_ARGS += '\r\n--enable-features=FromVariable\n\n--accept-lang=es-CO\n';
  const tab = await me.open(
    url,
    ...['--browser-arg', '--enable-features=FromFlag', '--browser-arg=--disable-features=Unwanted'],
    ...PATIENT,
  );
  const flags = browsersOf(me)[0].command.split(' ');
  const valuesOf = (name) =>
    flags.filter((flag) => flag.startsWith(`${name}=`)).map((flag) => flag.split('=')[1]);

  await t.test('nothing listens on a port', () => {
    assert.ok(flags.includes('--remote-debugging-pipe=cbor'));
    const listening = listeningSockets();
    const listenersAmong = (all) => all.flatMap(descriptorsOf).filter((link) => listening.includes(link));
    assert.equal(listenersAmong([process]).length, 1, "the test's own site is seen");
    assert.deepEqual(listenersAmong(processesOf(me)), []);
  });

  await t.test('only root goes without the sandbox', () => {
    assert.equal(flags.includes('--no-sandbox'), IS_ROOT);
    const weakening = /single-process|no-zygote|disable-[\w-]*(sandbox|web-security|site-isolation)/;
    assert.doesNotMatch(flags.join(' '), weakening);
  });

  await t.test('no other user can enter the profile', () => {
    const [profile] = valuesOf('--user-data-dir');
    assert.ok([profile, path.dirname(profile)].some((folder) => (fs.statSync(folder).mode & 0o077) === 0));
  });

  await t.test('extra arguments arrive, and each feature list is one switch', async () => {
    assert.equal((await tab.call('language')).value, 'es-CO');
    for (const [name, wanted] of [
      ['--enable-features', ['WebMCP', 'FromVariable', 'FromFlag']],
      ['--disable-features', ['Translate', 'Unwanted']],
    ]) {
      const [list, ...others] = valuesOf(name);
      assert.deepEqual(others, []);
      for (const feature of wanted) assert.ok(list.split(',').includes(feature), feature);
    }
  });
});

test('a frame of another site gets a process of its own', async (t) => {
  const { me, site, url } = await stage(
    t,
    `tool('embed', ({ src }) => new Promise((onload) =>
      document.body.append(Object.assign(document.createElement('iframe'), { src, onload }))).then(() => 1));`,
  );
  site.routes['/frame'] = page();
  // The default browser, which may be the headless shell: that one isolates sites only when told to.
  for (const browser of new Set([me.env.TOOLPAGE_BROWSER, process.env.TOOLPAGE_BROWSER ?? ''])) {
    me.env.TOOLPAGE_BROWSER = browser;
    const tab = await me.open(url, ...PATIENT);
    const before = renderersOf(me).map(({ pid }) => pid);
    assert.equal((await tab.call('embed', `src=${site.otherOrigin}/frame`)).outcome, 'done');
    assert.ok(renderersOf(me).some(({ pid }) => !before.includes(pid)));
    await me.run('close');
  }
});

test("an ordinary user's pages run in the sandbox", async (t) => {
  const { me, site, url } = await stage(t, `tool('hold', async () => (await fetch('/hold/it')).text());`);
  // The build folder may be closed to that user.
  const binary = path.join(me.dir, 'toolpage');
  fs.copyFileSync(BINARY, binary);
  if (IS_ROOT) fs.chownSync(me.dir, NOBODY, NOBODY);
  // Without CAP_SYS_PTRACE, root finds another user's processes only as those below one of its own.
  const asUser = IS_ROOT ? `setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups` : '';
  const run = (...args) =>
    promisify(execFile)('sh', ['-c', `${asUser} "$@"; exit $?`, 'sh', binary, ...args], {
      cwd: me.dir,
      env: me.env,
    });

  const call = run('call', url, 'hold', ...PATIENT);
  await Promise.race([site.requested('/hold/it'), call]);
  assert.doesNotMatch(browsersOf(me)[0].command, /--no-sandbox/);
  const depth = (pid) => statusOf(pid, 'NSpid').split(/\s+/).length;
  const filters = (pid) => Number(statusOf(pid, 'Seccomp_filters'));
  const isConfined = ({ pid }) => depth(pid) > depth('self') && filters(pid) > filters('self');
  assert.ok(renderersOf(me).some(isConfined), 'a renderer has a PID namespace and a seccomp filter');
  await site.release('/hold/it', 'from the sandbox');
  assert.equal((await call).stdout, 'from the sandbox\n');

  assert.match((await run('doctor')).stdout, /^ok +sandbox +on$/m);
});
