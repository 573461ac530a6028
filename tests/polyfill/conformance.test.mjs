// One suite, in cases/, run on Chromium's own WebMCP and on the polyfill in Chromium and in Firefox.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { serve } from '../lib/site.mjs';
import { DIFFERENCES } from './differences.mjs';
import { BROWSERS, visit } from './lib/browsers.mjs';
import { fixture, routes } from './lib/routes.mjs';

const reports = {};

for (const browser of Object.keys(BROWSERS)) {
  test(`conformance: ${browser}`, async (t) => {
    const site = await serve(
      t,
      routes((...answer) => site.release(...answer)),
    );
    const report = JSON.parse((await visit(browser, site.url(), site.requested('/signal/results'))).body);
    reports[browser] = report;
    assert.equal(report.isNative, browser === 'native');
    const expected = new Map(
      DIFFERENCES.filter(([browsers]) => browsers.includes(browser)).map(([, name, reason]) => [
        name,
        reason,
      ]),
    );
    for (const name of expected.keys()) assert.ok(name in report.results, `there is no case "${name}"`);
    for (const [name, failure] of Object.entries(report.results)) {
      if (expected.has(name))
        await t.test(`differs: ${name} (${expected.get(name)})`, () => assert.ok(failure, 'it passes now'));
      else await t.test(name, () => assert.equal(failure, null));
    }

    assert.equal(report.survey.failure, undefined);
    const { controls, random, fills } = report.survey.value;
    await t.test('the page of controls gives the recorded schemas', () => {
      const { tools } = JSON.parse(fixture('controls.expected.json'));
      assert.deepEqual(
        controls,
        tools.map(({ autosubmit, ...tool }) => tool),
      );
    });
    if (browser === 'native') return;
    const native = reports.native.survey.value;
    await t.test(`${random.length} random forms give native Chromium's schemas`, () => {
      assert.equal(random.length, native.random.length);
      for (const [index, form] of random.entries()) assert.deepEqual(form, native.random[index]);
    });
    await t.test(
      `${Object.keys(fills).length} fills give native Chromium's values, events and refusals`,
      () => {
        assert.deepEqual(fills, native.fills);
      },
    );
  });
}

test('the guide gives these counts and every case that the polyfill fails', () => {
  const padded = fs.readFileSync(new URL('../../docs/polyfill.md', import.meta.url), 'utf8');
  const guide = padded.replace(/ +\|/g, ' |');
  const counts = Object.values(reports).map(({ results }) => {
    const all = Object.values(results);
    return `${all.filter((failure) => !failure).length} of ${all.length}`;
  });
  const failures = DIFFERENCES.filter(([browsers]) => browsers.some((browser) => browser !== 'native'));
  const rows = [counts.join(' | '), ...failures.map(([, name, reason]) => `${name} | ${reason}`)];
  for (const row of rows) assert.ok(guide.includes(`| ${row} |`), row);
});
