import assert from 'node:assert/strict';
import test from 'node:test';
import { page } from '../lib/site.mjs';
import { PATIENT, stageOpen } from '../lib/stage.mjs';

const REGISTERS = page(`tool('a', () => 1);`);

test('an empty list says why', async (t) => {
  const { me, site, tab } = await stageOpen(t);
  Object.assign(site.routes, {
    '/fine': REGISTERS,
    '/throws': page('startTheApp();'),
    '/lost': page('', '<script src="/absent.js"></script>'),
    '/refused': page(`tool('not a name', () => 1);`),
    '/form': page('', '<form toolname="contact"><input name="a"></form>'),
    '/policy': (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'permissions-policy': 'tools=()' })
        .end(REGISTERS),
  });

  await t.test('to a person too, and is no failure', async () => {
    const { code, stdout } = await me.run('tools', tab.page, ...PATIENT);
    assert.equal(code, 0);
    assert.match(stdout, /0 tools[\s\S]*registered no tools/);
  });

  for (const [what, url, reason] of [
    ['the page is not secure', `http://shop.test:${site.port}/fine`, /secure context.*https/],
    ['a header turns tools off', site.url('/policy'), /Permissions-Policy/],
    ['a script threw', site.url('/throws'), /startTheApp/],
    ['a script did not load', site.url('/lost'), /absent\.js/],
    ['a registration was refused', site.url('/refused'), /not a name/],
    ['a form is incomplete', site.url('/form'), /tooldescription/],
  ]) {
    await t.test(`when ${what}`, async () => {
      const { tools, notes } = await me.open(url, ...PATIENT);
      assert.deepEqual(tools, []);
      assert.match(notes.join('\n'), reason);
    });
  }
});
