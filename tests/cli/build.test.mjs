import assert from 'node:assert/strict';
import test from 'node:test';
import { author, page } from '../lib/project.mjs';

test('build points out a config beside the site that it does not read', async (t) => {
  const me = author(t, { 'project/dist/index.html': page() });
  assert.equal((await me.run('build', 'project/dist')).stderr, '');

  me.write('project/toolpage.toml', 'pages.list = false');
  const without = await me.run('build', 'project/dist');
  assert.match(without.stderr, /^note: .*--config project\/toolpage\.toml\n$/);
  assert.match(without.stdout, /list_pages/);

  const named = await me.run('build', 'project/dist', '--config', 'project/toolpage.toml');
  assert.deepEqual([named.code, named.stderr], [0, '']);
  assert.doesNotMatch(named.stdout, /list_pages/);
});
