// The polyfill's forms in a page that keeps changing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from '../lib/site.mjs';
import { visit } from './lib/browsers.mjs';
import { routes } from './lib/routes.mjs';

const PAGE =
  '<!doctype html><script src="/polyfill.js"></script><body><script type="module" src="/page/changes.js"></script>';

for (const browser of ['chromium', 'firefox']) {
  test(`changing forms: ${browser}`, async (t) => {
    const site = await serve(t, { ...routes(), '/': PAGE });
    const found = JSON.parse((await visit(browser, site.url(), site.requested('/signal/results'))).body);

    await t.test('a new form costs the same however many there are', () => {
      assert.ok(found.few.reads > 0);
      assert.deepEqual(found.many, { reads: found.few.reads * 10, searches: 0 });
    });
    await t.test('no change is missed', () => assert.equal(found.missed, null));
    await t.test('a form that has been submitted still answers after its tool has gone', () => {
      assert.deepEqual([found.removed, found.undescribed], ['[]', '[]']);
    });
  });
}
