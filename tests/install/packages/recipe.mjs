import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { ROOT, user } from '../../lib/toolpage.mjs';
import { NPM } from '../lib/published.mjs';
import { attempt, scratch, write } from '../lib/shell.mjs';

const { steps } = parse(fs.readFileSync(path.join(ROOT, 'packaging/check-site.yml'), 'utf8')).jobs.tools;

const site = (name) => `<!doctype html><html lang="en"><title>Tides</title><script>
document.modelContext.registerTool({ name: '${name}', description: 'Returns the time of the next high tide.',
  annotations: { readOnlyHint: true }, execute: () => 'noon' });
</script>`;

test("the CI recipe's commands pass a sound site, and fail a broken one with an annotation", async (t) => {
  const prefix = scratch();
  const me = user(t, { ...NPM, npm_config_prefix: prefix, PATH: `${prefix}/bin:${process.env.PATH}` });
  const [install, build, check, suite] = steps
    .filter(({ run }) => run)
    .map(
      ({ run }) =>
        () =>
          attempt(['bash', '-ec', run], { cwd: me.dir, env: me.env }),
    );
  write(me.dir, {
    'package.json': { scripts: { build: 'mkdir -p dist && cp index.html dist' } },
    'package-lock.json': { lockfileVersion: 3, packages: { '': {} } },
    'index.html': site('get_tide'),
    'evals.json': [
      {
        messages: [{ role: 'user', type: 'message', content: 'When is high tide?' }],
        expectedCall: [{ functionName: 'get_tide', result: 'noon' }],
      },
    ],
  });
  for (const step of [install, build, check, suite]) {
    const { code, stdout, stderr } = await step();
    assert.equal(code, 0, stdout + stderr);
  }

  write(me.dir, { 'dist/index.html': site('get tide') });
  const { code, stdout } = await check();
  assert.equal(code, 1);
  assert.match(stdout, /^::error .*file=dist\/index\.html,line=2\b/m);
  assert.equal((await suite()).code, 1);
});
