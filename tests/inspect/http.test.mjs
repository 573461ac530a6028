// `mcp --http --inspect`, where each client has pages of its own.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callOf, ERAS, handleOf, httpServer } from '../lib/clients.mjs';
import { client, runningInspectors, viewer } from '../lib/inspected.mjs';
import { stage } from '../lib/stage.mjs';
import { outcomeOf, textOf } from '../lib/toolpage.mjs';

test('a person sees every client’s page, and approves its call', async (t) => {
  const { me, url } = await stage(
    t,
    `tool('buy', ({ item }) => 'bought ' + item, { annotations: { consequentialHint: true } });`,
  );
  const server = await httpServer(t, me, '--inspect');
  const [address] = await runningInspectors(t, me);
  const person = await viewer(t, address);

  for (const [index, era] of ERAS.entries()) {
    await t.test(era, async (t) => {
      const { use } = await server.client(t, era);
      const page = handleOf(await use('open', { url }));
      const pending = await use('call', { page, tool: 'buy', input: { item: era } });
      assert.equal(outcomeOf(pending), 'pending');
      const shown = await person.call(index + 1, ({ question }) => question);
      assert.deepEqual([shown.page, shown.by, shown.input], [page, 'agent', JSON.stringify({ item: era })]);
      await person.until(({ tools }) => tools[page]?.tools[0]?.name === 'buy');
      await person.ask('answer', { id: shown.id, number: shown.question.number, approve: true });
      assert.match(textOf(await use('result', { call: callOf(pending) })), new RegExp(`bought ${era}`));
      assert.match(textOf(await use('open', { url: address })), /Toolpage's inspector/);
    });
  }

  await t.test('the two tokens are not each other’s, and the inspector’s is not printed', async () => {
    assert.equal((await client(`${person.origin}/#${server.token}`).send('call', { id: 1 })).status, 401);
    const headers = { authorization: `Bearer ${person.token}` };
    assert.equal((await fetch(server.url, { method: 'POST', headers })).status, 401);
    assert.ok(!server.banner.includes(person.token));
  });
});
