import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { oldestGlibc } from '../../../packaging/wheel.mjs';
import { inDist } from '../lib/published.mjs';
import { passes, pythonTool, run, scratch } from '../lib/shell.mjs';

const WHEEL = inDist(/\.whl$/);

test('the wheel, installed by pip, does the main job', async () => {
  const prefix = scratch();
  await run([pythonTool('pip'), 'install', '--no-index', '--prefix', prefix, WHEEL]);
  await passes('main-job.mjs', path.join(prefix, 'bin/toolpage'));
});

test("auditwheel agrees with the wheel's tag, and finds no library missing", async () => {
  const report = JSON.parse(await run([pythonTool('auditwheel'), 'show', '--json', WHEEL]));
  assert.deepEqual(report.external_libs, {});
  assert.ok(WHEEL.endsWith(`-py3-none-${report.overall_tag}.whl`), `${WHEEL} is for ${report.overall_tag}`);
});

test('the glibc that a binary needs is its highest, by number, and 2.36 with packed relocations', () => {
  const needs = (...names) =>
    oldestGlibc(names.map((name) => `0x0010: Name: ${name}  Flags: none`).join('\n'));
  assert.equal(needs('GLIBC_2.9', 'GLIBC_2.28', 'GLIBC_2.3.4', 'GCC_4.2.0'), 28);
  assert.equal(needs('GLIBC_2.34', 'GLIBC_ABI_DT_RELR'), 36);
  assert.equal(needs('GLIBC_2.39', 'GLIBC_ABI_DT_RELR'), 39);
  assert.throws(() => needs(), /does not use glibc/);
});
