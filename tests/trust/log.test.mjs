// --log: a line for each call, with no passwords in it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { assertEnded, form, patient, tabOf } from '../lib/scenes.mjs';
import { readLog, shop, shopPage } from '../lib/shop.mjs';
import { decide, QUESTION, terminal } from '../lib/terminal.mjs';
import { user } from '../lib/toolpage.mjs';

const PAGE = shopPage(
  `const secret = { type: 'string', format: 'password' };
  tool('sign_in', () => 'in', { inputSchema: { type: 'object', $defs: { secret }, properties: {
    name: { type: 'string' },
    direct: secret,
    codes: { type: 'array', items: secret },
    referred: { $ref: '#/$defs/secret' },
    optional: { anyOf: [secret, { type: 'null' }] },
    nested: { type: 'array', items: { type: 'object', properties: { key: { writeOnly: true } } } },
  } } });
  tool('standing', () => 1, { annotations: { consequentialHint: true } });`,
  form('shown', 'onsubmit="return false"', '<input name="word" autocomplete="current-password">'),
);

test('the log', async (t) => {
  const me = user(t);
  const { site, url } = await shop(t, { '/': PAGE });
  const file = path.join(me.dir, 'calls.jsonl');
  const flags = patient('--log', 'calls.jsonl', '--allow-tool', `${site.origin}=standing`);
  const tab = tabOf(me, (await me.open(url, ...flags)).page);
  const it = casesOf(t);

  await it('has one line for each call, with who approved it and how it ended', async (t) => {
    await tab.call('look');
    await tab.call('pay', 'to=Ana\n{}', '--yes');
    await tab.call('standing');
    for (const answer of ['y', 'n']) {
      const { call } = await tab.call('pay');
      await decide(t, me, call, answer);
      await me.run('result', call);
    }
    const person = terminal(t, me, ...patient('call', tab.handle, 'pay'));
    await person.shows(QUESTION);
    person.type('y\n');
    await person.ended;
    await tab.call('pay', '--input', '{"cents": "x"}');
    await tab.call('run', 'code=throw 1');
    const lines = readLog(file);
    assert.deepEqual(
      lines.map(({ tool, approvedBy, outcome }) => [tool, approvedBy, outcome]),
      [
        ['look', null, 'done'],
        ['pay', '--yes', 'done'],
        ['standing', 'policy', 'done'],
        ['pay', 'toolpage approve', 'done'],
        ['pay', null, 'denied'],
        ['pay', 'terminal', 'done'],
        ['pay', null, 'invalid'],
        ['run', null, 'failed'],
      ],
    );
    assert.deepEqual(lines[1].input, { to: 'Ana\n{}' });
    for (const { time, origin } of lines)
      assert.deepEqual([new Date(time).toISOString(), origin], [time, site.origin]);
    assert.equal(fs.statSync(file).mode & 0o077, 0);
  });

  const SECRETS = {
    "a form's password field": ['book', { guest: 'Ana', pin: 'hunter2' }],
    'a form that refuses its input': ['book', { guest: 'Ana', pin: ['hunter2'] }],
    'a password field that the page has made readable': ['shown', { word: 'hunter2' }],
    'a field of the format password': ['sign_in', { name: 'Ana', direct: 'hunter2' }],
    'a field behind $ref': ['sign_in', { referred: 'hunter2' }],
    'a field behind anyOf': ['sign_in', { optional: 'hunter2' }],
    'a nested field': ['sign_in', { nested: [{ key: 'hunter2' }, { newPassword: 'hunter2' }] }],
    'the items of a list': ['sign_in', { codes: ['hunter2'] }],
    'a misspelt tool': ['sing_in', { direct: 'hunter2' }],
    'a misspelt field': ['book', { Pin: 'hunter2' }],
  };
  for (const [name, [tool, input]] of Object.entries(SECRETS)) {
    await it(`masks ${name}`, async () => {
      await tab.call(tool, '--input', JSON.stringify(input), '--yes', '--wait', '0');
      const entry = readLog(file).at(-1);
      assert.equal(entry.tool, tool);
      assert.doesNotMatch(JSON.stringify(entry), /hunter2/);
      assert.equal(JSON.stringify(entry).includes('Ana'), JSON.stringify(input).includes('Ana'));
    });
  }

  await it('is appended to, and has the call that was waiting when its host ended', async () => {
    const before = readLog(file).length;
    const { call } = await tab.call('pay');
    await me.run('close', '--all');
    assertEnded(await me.json('call', url, 'pay', ...flags), 'denied');
    const added = readLog(file).slice(before);
    assert.deepEqual([added.map(({ outcome }) => outcome), added[0].call], [['denied', 'denied'], call]);
  });

  await it('stops the command if it cannot be opened', async () => {
    const before = site.requests.length;
    assert.equal((await me.run('call', url, 'note', '--log', 'missing/calls.jsonl')).code, 2);
    assert.equal(site.requests.length, before);
  });
});
