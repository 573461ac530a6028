import assert from 'node:assert/strict';
import test from 'node:test';
import { page, serve } from '../lib/site.mjs';
import { PATIENT } from '../lib/stage.mjs';
import { read } from '../lib/suites.mjs';
import { user } from '../lib/toolpage.mjs';

const order = (properties, required) =>
  `tool('order', () => 1, { description: 'Orders at ' + location.origin,
    inputSchema: ${JSON.stringify({ type: 'object', properties, required })} });`;
const ORDER = order({ size: { enum: ['S', 'M'] }, note: { type: 'string' } }, []);
const MENU = `tool('menu', () => 1);`;

async function shop(t, script) {
  const site = await serve(t, { '/frame': page(`tool('pay', () => 1);`) });
  const frames = `<iframe src="/frame"></iframe><iframe allow="tools" src="${site.otherOrigin}/frame"></iframe>`;
  site.routes['/'] = page(script, frames);
  return site.url();
}

test('a snapshot is written, holds on another port, and tells breaking changes from others', async (t) => {
  const me = user(t);
  const snapshot = (url, ...flags) => me.run('test', url, '--snapshot', 'tools.json', ...PATIENT, ...flags);
  const first = await snapshot(await shop(t, ORDER + MENU));
  assert.deepEqual([first.code, first.stdout], [0, 'tools.json\n  pass  written, with 4 tools\n']);
  const written = read(me, 'tools.json');
  const { toolpageSnapshot, tools } = JSON.parse(written);
  assert.deepEqual(
    [toolpageSnapshot, ...Object.keys(tools)],
    [1, 'menu', 'order', 'pay~localhost', 'pay~self'],
  );

  const elsewhere = await snapshot(await shop(t, MENU + ORDER));
  assert.deepEqual([elsewhere.code, elsewhere.stdout], [0, 'tools.json\n  pass  4 tools unchanged\n']);

  const changed = await shop(t, order({ size: { enum: ['M', 'L'] }, note: { type: 'string' } }, ['note']));
  const { code, stdout } = await snapshot(changed, '--junit', 'junit.xml');
  assert.equal(code, 1);
  assert.deepEqual(stdout.trimEnd().split('\n'), [
    'tools.json',
    '  FAIL  3 breaking changes, 1 compatible. Run with --update to accept them',
    '        Breaking:',
    '          menu: the tool was removed',
    '          order: input.note: is now required',
    '          order: input.size: no longer allows "S"',
    '        Compatible:',
    '          order: input.size: now also allows "L"',
  ]);
  assert.match(read(me, 'junit.xml'), /failures="1".*menu: the tool was removed/s);
  assert.equal(read(me, 'tools.json'), written);

  assert.equal((await snapshot(changed, '--update')).code, 0);
  assert.deepEqual(JSON.parse(read(me, 'tools.json')).tools.order.inputSchema.required, ['note']);
});
