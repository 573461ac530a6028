// What can be checked without a browser.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import vm from 'node:vm';
import { gzipSync } from 'node:zlib';
import { assetPath, BUILDS } from './lib/routes.mjs';

for (const name of BUILDS) {
  const limit = name.includes('core') ? 4000 : 8192;
  test(`${name} is at most ${limit} bytes gzipped`, () => {
    const { length } = gzipSync(fs.readFileSync(assetPath(name)), { level: 9 });
    assert.ok(length <= limit, `${length} bytes`);
  });

  test(`${name} does nothing on a server, and lets it exit`, () => {
    const script = `const before = Reflect.ownKeys(globalThis).length;
      await import('${pathToFileURL(assetPath(name))}');
      console.log(Reflect.ownKeys(globalThis).length - before);`;
    assert.equal(
      execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }),
      '0\n',
    );
  });
}

test('an insecure context is left alone', () => {
  const page = { document: {}, isSecureContext: false, Event, EventTarget };
  const before = Object.keys(page);
  vm.runInNewContext(fs.readFileSync(assetPath('polyfill.js'), 'utf8'), page);
  assert.deepEqual([Object.getOwnPropertyNames(page), page.document], [before, {}]);
});

test('the sources type-check, and agree with webmcp-types', () => {
  const { status, stdout } = spawnSync('npx', ['tsc', '-p', '.'], {
    cwd: import.meta.dirname,
    encoding: 'utf8',
  });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
});
