import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { MANIFESTS, npmProject, VERSION } from '../lib/published.mjs';
import { attempt, passes, REPOSITORY, scratch } from '../lib/shell.mjs';

const BINARY_PACKAGE = `toolpage-linux-${process.arch}`;
const commandIn = (project) => path.join(project, 'node_modules/.bin/toolpage');

/** An environment whose `node` runs `script` first. */
function nodeAfter(script) {
  const dir = scratch({
    'first.cjs': script,
    node: `#!/bin/sh\nexec '${process.execPath}' --require "\${0%/*}/first.cjs" "$@"\n`,
  });
  return { PATH: `${dir}:${process.env.PATH}` };
}

async function refusal(project, env) {
  const { code, stdout, stderr } = await attempt([commandIn(project), 'mcp'], { env });
  assert.deepEqual([code, stdout], [2, '']);
  return stderr;
}

test('the npm package', async (t) => {
  const project = await npmProject('toolpage');
  const command = commandIn(project);
  const installed = (file) => path.join(project, 'node_modules', file);

  await t.test('does the main job', () => passes('main-job.mjs', command));

  await t.test('becomes the binary', () => passes('launcher.mjs', command));

  await t.test('passes arguments, output and exit codes on where there is no execve', async () => {
    const env = nodeAfter('delete process.execve');
    const [right, wrong] = await Promise.all(
      ['--version', '--é x'].map((flag) => attempt([command, flag], { env })),
    );
    assert.deepEqual([right.code, right.stdout, wrong.code], [0, `toolpage ${VERSION}\n`, 2]);
    assert.match(wrong.stderr, /--é x/);
  });

  await t.test('has the skill and the notices, names its source and runs no script', () => {
    assert.ok(fs.existsSync(installed('toolpage/skills/toolpage/SKILL.md')));
    assert.ok(fs.existsSync(installed(`${BINARY_PACKAGE}/THIRD-PARTY-NOTICES.txt`)));
    for (const name of ['toolpage', BINARY_PACKAGE, 'toolpage-polyfill']) {
      const { scripts, version, repository } = MANIFESTS.get(name);
      assert.deepEqual([scripts, version, repository.url], [undefined, VERSION, `git+${REPOSITORY}.git`]);
    }
  });

  await t.test('says what to do on a platform with no binary', async () => {
    const riscv = nodeAfter(`Object.defineProperty(process, 'arch', { value: 'riscv64' })`);
    assert.match(await refusal(project, riscv), /no binary for linux on riscv64.*cargo install/);
    const musl = nodeAfter(`require('fs').existsSync = (file) => !file.includes('/ld-linux')`);
    assert.match(await refusal(project, musl), /needs glibc.*cargo install/);
  });

  await t.test('says what to do about a binary that may not be run', async () => {
    fs.chmodSync(installed(`${BINARY_PACKAGE}/bin/toolpage`), 0o644);
    assert.match(await refusal(project), /chmod \+x/);
  });
});

for (const flag of ['--omit=optional', '--os=darwin', '--libc=musl']) {
  test(`after npm install ${flag}, it names the missing package`, async () => {
    const message = await refusal(await npmProject('toolpage', flag));
    assert.match(message, new RegExp(`${BINARY_PACKAGE}.*npm install --include=optional`));
  });
}
