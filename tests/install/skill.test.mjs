import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { page, serve } from '../lib/site.mjs';
import { decide } from '../lib/terminal.mjs';
import { BINARY, ROOT, user } from '../lib/toolpage.mjs';
import { attempt, pythonTool, run } from './lib/shell.mjs';

const FOLDER = path.join(ROOT, 'skills/toolpage');
const SKILL = fs.readFileSync(path.join(FOLDER, 'SKILL.md'), 'utf8');
const [USING, WAITING, DEVELOPING] = [...SKILL.matchAll(/```sh\n([\s\S]*?)\n```/g)].map(([, lines]) =>
  lines.split('\n'),
);

const SHOP = page(`
  const properties = { query: { type: 'string' }, limit: { type: 'integer' } };
  tool('search', (input) => input, { inputSchema: { type: 'object', properties } });
  tool('add_to_cart', ({ items }) => items[0].count);
  tool('checkout', () => 'paid', { annotations: { consequentialHint: true } });
  tool('throw', () => { throw new Error('sold out'); });
  tool('hang', () => new Promise(() => {}));`);

test('the skill is in the Agent Skills format', () => run([pythonTool('agentskills'), 'validate', FOLDER]));

test("the skill's commands do what it says", async (t) => {
  const site = await serve(t, { '/': SHOP });
  const me = user(t, { PATH: `${path.dirname(BINARY)}:${process.env.PATH}` });
  async function shell(line) {
    const command = ['sh', '-c', line.replace('https://shop.example', site.url())];
    const { code, stdout } = await attempt(command, { cwd: me.dir, env: me.env });
    return { code, ...JSON.parse(stdout) };
  }
  const [open, search, add, list, close, ...unrun] = USING;
  assert.deepEqual([unrun.length, WAITING.length], [0, 2]);

  assert.equal((await shell(open)).page, '@1');
  assert.deepEqual((await shell(search)).value, { query: 'green tea', limit: 3 });
  assert.equal((await shell(add)).value, 2);
  assert.equal((await shell(list)).tools.length, 5);

  const pending = await shell(WAITING[0]);
  assert.ok(pending.question);
  await decide(t, me, pending.call);
  const done = await shell(WAITING[1].replace('CALL', pending.call));
  assert.equal(done.value, 'paid');

  const replies = [
    done,
    await me.json('call', '@1', 'throw'),
    await me.json('call', '@1', 'absent', '--wait=0'),
    await me.json('call', site.url(), 'checkout'),
    await me.json('call', '@1', 'hang', '--timeout=1'),
    pending,
  ];
  assert.deepEqual(
    [...SKILL.matchAll(/^\| `(\w+)` +\| (\d) /gm)].map(([, outcome, code]) => [outcome, Number(code)]),
    replies.map(({ outcome, code }) => [outcome, code]),
  );

  for (const line of [close, ...DEVELOPING]) assert.equal((await shell(line)).code, 0, line);
});
