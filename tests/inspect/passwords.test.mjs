// Passwords stay out of the timeline and its exports, and still reach the page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { viewer } from '../lib/inspected.mjs';
import { page } from '../lib/site.mjs';
import { RESULT, session } from './session.mjs';

const PASSWORD = 'hunter2 "&é';
const LOGIN = page(
  `const inputSchema = { type: 'object', properties: { user: { type: 'string' }, key: { type: 'string', format: 'password', maxLength: 20 } } };
  tool('login', async ({ user, key }) => {
    await fetch('/signal/login', { method: 'POST', body: key });
    console.error('trying', key);
    return { user, said: 'Your key is ' + key };
  }, { inputSchema });
  tool('issue', ({ as }) => {
    const issued = { password: 'fresh-one', days: 3 };
    return { text: { content: [{ type: 'text', text: JSON.stringify(issued) }] }, key: { ['hunter2 in a form']: 'weak' } }[as] ?? issued;
  });`,
  '<form toolname="enter" tooldescription="Signs in." toolautosubmit><input name="pw" type="password"><button>Go</button></form>',
);

test('passwords are masked', async (t) => {
  const { site, inspector, i } = await session(t, LOGIN);
  const { ask, run, call, ended, until, state } = await viewer(t, inspector.url);
  await until(({ tools }) => tools['@1']?.tools.length === 3);

  await t.test('in an input, and where the page repeats it', async () => {
    const { id, input, value } = await run('login', { user: 'ada', key: PASSWORD });
    assert.deepEqual(
      [input, value],
      ['{"user":"ada","key":"***"}', '{"user":"ada","said":"Your key is ***"}'],
    );
    assert.equal((await call(id, ({ console }) => console)).console[0].text, 'trying ***');
  });

  await t.test('Replay sends the real one, and Edit leaves it to be typed', async () => {
    await i.sees(RESULT, /Your key is \*\*\*/);
    await i.click('#replay');
    await i.ends(2, 'done');
    assert.equal((await site.requested('/signal/login', 2)).body, PASSWORD);
    await i.click('#edit');
    await i.until(async () => JSON.parse(await i.value('#json')), { user: 'ada' });
  });

  await t.test('in a refusal, a call of no tool, and the address that a form leads to', async () => {
    assert.equal((await run('login', { key: 'hunter2'.repeat(30) })).outcome, 'invalid');
    assert.equal((await run('logn', { pw: 'hunter2-other' })).input, '{"pw":"***"}');
    assert.equal((await run('enter', { pw: 'hunter2 in a form' })).input, '{"pw":"***"}');
    await until(({ pages, tools }) => pages[0].url.includes('?pw=') && tools['@1'].tools.length === 3);
    assert.equal((await run('issue', { as: 'text' })).url, site.url('/?pw=***'));
    assert.equal((await run('issue', { as: 'key' })).value, '{"***":"weak"}');
    await run('issue');
    assert.doesNotMatch(JSON.stringify([...state.calls.values()]), /hunter2/);
  });

  await t.test('in exports, which say so', async () => {
    const ids = [...state.calls.keys()];
    const [suite, shell] = await Promise.all(
      ['suite', 'shell'].map((format) => ask('export', { ids, format })),
    );
    for (const { text, notes } of [suite, shell]) {
      assert.doesNotMatch(text, /hunter2|fresh-one/);
      assert.match(notes.at(-1), /^Passwords are written \*\*\*/);
    }
    const results = JSON.parse(suite.text)[0].expectedCall.map(({ result }) => result);
    assert.deepEqual(results[0], { user: 'ada', said: { $contains: 'Your key is ' } });
    assert.deepEqual(results.at(-1), { password: { $any: true }, days: 3 });
  });

  await t.test('and are not replayed to another origin', async () => {
    await ask('navigate', { page: '@1', url: site.otherOrigin });
    assert.match((await ask('replay', { id: (await ended(1)).id })).error, /another origin/);
  });
});
