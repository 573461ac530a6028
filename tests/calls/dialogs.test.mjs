// Dialogs never hang a call, and no question is accepted without a person.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../lib/processes.mjs';
import { assertDone, assertEnded, form, notesOf, OTHER, PING, patient, stage } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const DIALOGS = page(
  `${PING}
  tool('alerts', () => { alert('one'); alert('two'); return 'after'; });
  tool('nags', () => { for (let i = 0; i < 100; i++) alert('again ' + i); return 'after'; });
  tool('throws', () => { alert('sorry'); throw new Error('out of stock'); });
  tool('asks', async () => { await wait(1); return [confirm('Sure?'), prompt('Name?', 'Ana')]; });
  tool('deletes', () => { if (confirm('Delete?')) fetch('/signal/deleted'); else throw new Error('kept'); });
  tool('held', async () => (await fetch('/hold/x')).text());`,
  form('send', 'action="/signal/sent" onsubmit="return confirm(\'Send?\')"'),
);

test('on an open page', async (t) => {
  const { scene, bystander } = await stage(t);

  await scene('an alert is dismissed, and reported with its own call', DIALOGS, async ({ site, tab }) => {
    const other = tab.call('held');
    await site.requested('/hold/x');
    const reply = await tab.call('alerts');
    assertDone(reply, 'after');
    assert.match(notesOf(reply), /one.*two/s);
    const failed = await tab.call('throws');
    assertEnded(failed, 'failed', /out of stock/);
    assert.match(notesOf(failed), /sorry/);
    await site.release('/hold/x', 'quiet');
    assert.deepEqual(await other, { code: 0, outcome: 'done', value: 'quiet' });
  });

  await scene('a hundred alerts make a short report', DIALOGS, async ({ tab }) => {
    const reply = await tab.call('nags');
    assertDone(reply, 'after');
    assert.ok(reply.notes.length < 20);
  });

  await scene(
    'an alert in a cross-site frame does not hang its tool',
    {
      '/': page(
        `document.querySelector('iframe').src = ${OTHER} + '/frame'`,
        '<iframe allow="tools"></iframe>',
      ),
      '/frame': DIALOGS,
    },
    async ({ tab }) => {
      const name = await eventually(async () =>
        (await tab.names()).find((name) => name.startsWith('alerts~')),
      );
      assertDone(await tab.call(name), 'after');
    },
  );

  await scene(
    'dialogs while it loads are dismissed',
    page(
      "alert('Hi'); const answers = [confirm('Cookies?'), prompt('Age?', '18')]; tool('answers', () => answers);",
    ),
    async ({ tab }) => assertDone(await tab.call('answers'), [false, null]),
  );

  await scene(
    'beforeunload does not hang a navigation, and the verdict matches what was sent',
    {
      '/': page(
        "onbeforeunload = (event) => event.preventDefault(); tool('go', () => { location.href = '/next'; });",
      ),
      '/next': 'Arrived',
    },
    async ({ site, tab }) => {
      const reply = await tab.call('go');
      // A browser asks only on a page that a person has touched.
      if (site.count('/next') > 0) return assertDone(reply, 'Arrived');
      assertEnded(reply, 'failed');
      assert.match(notesOf(reply), /beforeunload/);
    },
  );

  await scene('a confirm is pending, and holds up no other page', DIALOGS, async ({ site, tab }) => {
    const reply = await tab.call('deletes');
    assertEnded(reply, 'pending');
    assert.ok(reply.call);
    assertEnded(await tab.call('ping'), 'invalid', /dialog/);
    assert.ok((await tab.names()).includes('ping'));
    assertDone(await bystander.call('ping'), 'pong');
    assert.equal(site.count('/signal/deleted'), 0);
  });
});

test('a one-shot call dismisses questions, and keeps its own outcome', async (t) => {
  const site = await serve(t, { '/': DIALOGS });
  const me = user(t);
  const call = (name) => me.json('call', site.url(), ...patient(name));
  const reply = await call('asks');
  assertDone(reply, [false, null]);
  assert.match(notesOf(reply), /Sure\?.*Name\?/s);
  assertEnded(await call('deletes'), 'failed', /kept/);
  assert.match(notesOf(await call('send')), /dismissed.*Send\?/);
  assert.equal(site.count('/signal/deleted') + site.count('/signal/sent'), 0);
});

test('over MCP a question is pending, until its page closes', async (t) => {
  const site = await serve(t, { '/': DIALOGS });
  const { call, use } = await user(t).mcp(patient(site.url()));
  assert.match(textOf(await call('alerts')), /after.*alert.*one/s);
  const result = await call('deletes');
  assert.equal(outcomeOf(result), 'pending');
  assert.ok(!result.isError);
  assert.match(textOf(result), /Delete\?/);
  await use('close');
  assert.equal(outcomeOf(await use('result', { call: result._meta['toolpage/call'] })), 'unknown');
  assert.equal(site.count('/signal/deleted'), 0);
});
