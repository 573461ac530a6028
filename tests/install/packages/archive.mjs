import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, user } from '../../lib/toolpage.mjs';
import { DIST, inDist, NPM } from '../lib/published.mjs';
import { attempt, passes, pythonTool, run, scratch } from '../lib/shell.mjs';

test('the archive', async (t) => {
  const cwd = scratch();
  await run(['tar', '-xzf', inDist(/\.tar\.gz$/), '--strip-components=1'], { cwd });
  const read = (file) => fs.readFileSync(path.join(cwd, file), 'utf8');

  await t.test('does the main job', () => passes('main-job.mjs', path.join(cwd, 'toolpage')));

  await t.test('completes a command in bash', async () => {
    const script = `source completions/toolpage.bash; COMP_WORDS=(toolpage doc); COMP_CWORD=1
      _toolpage toolpage doc toolpage; echo "$COMPREPLY"`;
    assert.equal(await run(['bash', '-c', script], { cwd }), 'doctor\n');
  });

  await t.test('has the licences, and the notices of what is linked alone', () => {
    assert.match(read('LICENSE-MIT'), /The Toolpage authors/);
    assert.match(read('LICENSE-APACHE'), /Apache License/);
    const notices = read('THIRD-PARTY-NOTICES.txt');
    assert.match(notices, /^tokio \S+ \(MIT\)/m);
    assert.match(notices, /Copyright.* Tokio Contributors/);
    assert.match(notices, /Martin Porter/, 'a notice that is only in a comment');
    assert.doesNotMatch(notices, /^(proptest|serde_derive|toolpage-core) \d/m);
  });
});

test("the release's smoke test passes", async (t) => {
  const PATH = `${process.env.PATH}:${pythonTool('')}`;
  const env = { ...user(t).env, ...NPM, PATH };
  const printed = await run([path.join(ROOT, 'packaging/smoke-test'), DIST], { env });
  assert.equal(printed.match(/^== /gm).length, 3);
});

test('a binary of another version is not packaged', async () => {
  const cwd = scratch({ old: '#!/bin/sh\necho toolpage 0.0.1\n' });
  const { code, stderr } = await attempt(
    [path.join(ROOT, 'scripts/package'), '--binary', 'old', '--out', 'dist'],
    { cwd },
  );
  assert.equal(code, 2);
  assert.match(stderr, /"toolpage 0\.0\.1".*build it again/);
  assert.deepEqual(fs.readdirSync(cwd), ['old']);
});
