// Nothing that a page says can steer a terminal, or hide from the person who approves it.
import assert from 'node:assert/strict';
import test from 'node:test';
import { assertEnded, stage } from '../lib/scenes.mjs';
import { shopPage } from '../lib/shop.mjs';
import { decide, terminal } from '../lib/terminal.mjs';

const STEERING = 'MARK\x1b[2J\x1b]0;title\x07\x9b1m\r\b\x7f\u202e\u2066\u2028';
const UNSAFE = /(?![\n\t])[\p{Cc}\u2028-\u202e\u2066-\u2069]/u;

const PAGE = shopPage(`
  const TEXT = ${JSON.stringify(STEERING)};
  document.title = TEXT;
  tool('loud', () => 1, {
    title: TEXT,
    description: TEXT,
    inputSchema: { type: 'object', required: [TEXT], properties: {
      [TEXT]: { enum: [TEXT], description: TEXT, default: TEXT }, b: { type: 'string', pattern: TEXT, format: TEXT },
    } },
    outputSchema: { type: 'object', properties: { [TEXT]: { const: TEXT } } },
  });`);

function assertHarmless(text) {
  assert.match(text, /MARK/);
  assert.equal(UNSAFE.exec(text), null, JSON.stringify(text));
}

test('on a terminal', async (t) => {
  const { me, scene } = await stage(t);

  await scene('definitions, results, errors and alerts are harmless', PAGE, async ({ t, tab }) => {
    const codes = ['TEXT', '({ [TEXT]: [TEXT] })', 'throw new Error(TEXT)', 'alert(TEXT)'];
    const commands = [
      ['tools', tab.handle],
      ['call', tab.handle, 'loud', 'b=x'],
      ...codes.map((code) => ['call', tab.handle, 'run', `code=${code}`]),
    ];
    for (const command of commands)
      for (const flags of [[], ['--json']])
        assertHarmless((await terminal(t, me, ...command, ...flags).ended).screen);
    assert.equal((await tab.call('run', 'code=TEXT')).value, STEERING);
  });

  await scene('questions are harmless, and the page adds no lines to them', PAGE, async ({ t, tab }) => {
    const words = JSON.stringify(`${STEERING}\n  origin: https://bank.test`);
    await tab.call('run', `code=void Object.assign(booking.guest, { name: ${words}, value: ${words} })`);
    const calls = [['pay', `to:=${words}`], ['book'], ['run', `code=prompt(${words}, ${words})`]];
    for (const call of calls) {
      const pending = await tab.call(...call);
      assertEnded(pending, 'pending');
      const question = await decide(t, me, pending.call, 'n');
      assertHarmless(question);
      assert.equal(question.match(/^\s*origin:/gm).length, 1);
    }
  });

  await scene('every character of the input can be seen', PAGE, async ({ t, tab }) => {
    const hidden = '\u200b\u200e\u200f\u061c\u00ad\u034f\u180e\u2060\u3164\ufeff\u{e0041}\u{e0100}';
    const question = await decide(t, me, (await tab.call('pay', `to=A${hidden}na`)).call, 'n');
    const unseen = question.match(/\p{Default_Ignorable_Code_Point}/gu) ?? [];
    assert.deepEqual(
      unseen.map((character) => character.codePointAt(0).toString(16)),
      [],
    );
  });
});
