// Clients of one HTTP server share nothing, unless its operator says so.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import test from 'node:test';
import { ACCOUNT, SIGNED_IN, SIGNED_OUT } from '../lib/account.mjs';
import { casesOf } from '../lib/cases.mjs';
import { callOf, ERAS, gist, handleOf, httpServer, SESSIONLESS, SESSIONS } from '../lib/clients.mjs';
import { eventually, processesOf } from '../lib/processes.mjs';
import { serve } from '../lib/site.mjs';
import { decide } from '../lib/terminal.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

const whoami = async (client, page) =>
  JSON.parse((await client.use('call', { page, tool: 'whoami' })).content[0].text);

/** A client with a page open. */
async function visitor(t, server, era, url, options) {
  const client = await server.client(t, era, options);
  const page = handleOf(await client.use('open', { url }));
  return { ...client, page, call: (tool, options) => client.use('call', { page, tool }, options) };
}

test('separate clients', async (t) => {
  const me = user(t);
  const site = await serve(t, { ...ACCOUNT });
  const server = await httpServer(t, me);
  const it = casesOf(t);

  for (const era of ERAS) {
    await it(`of ${era} share no pages, cookies or approvals`, async (t) => {
      const ana = await visitor(t, server, era, site.url());
      assert.match(ana.page, /^@\w{20,}$/);
      await ana.call('sign_in');
      const pending = await ana.call('pay');
      assert.equal(outcomeOf(pending), 'pending');

      for (const othersEra of ERAS) {
        const bo = await server.client(t, othersEra, { elicit: true });
        const prying = [
          await bo.use('tools'),
          await bo.use('call', { tool: 'whoami' }),
          await bo.use('close'),
        ];
        // Without sessions, the handle is all that tells clients apart.
        if ([era, othersEra].includes(SESSIONS))
          prying.push(
            await bo.use('close', { page: ana.page }),
            await bo.use('result', { call: callOf(pending) }),
          );
        for (const result of prying) assert.equal(result.isError, true, textOf(result));
        const opened = await bo.use('open', { url: site.url() });
        for (const result of [...prying.slice(0, 3), opened]) assert.ok(!textOf(result).includes(ana.page));
        assert.deepEqual(await whoami(bo, handleOf(opened)), SIGNED_OUT);
        const paid = await bo.use('call', { page: handleOf(opened), tool: 'pay' });
        assert.deepEqual([...gist(paid), bo.person.asked.length], ['done', 'paid', 1]);
        await bo.use('close', { page: handleOf(opened) });
      }

      assert.deepEqual(await whoami(ana, ana.page), SIGNED_IN);
      const second = handleOf(await ana.use('open', { url: site.url() }));
      assert.deepEqual(await whoami(ana, second), era === SESSIONS ? SIGNED_IN : SIGNED_OUT);
      await decide(t, me, callOf(pending));
      assert.deepEqual(gist(await ana.use('result', { call: callOf(pending) })), ['done', 'paid']);
    });

    await it(`of ${era} can cancel a call, and go on`, async (t) => {
      const site = await serve(t, ACCOUNT);
      const ana = await visitor(t, server, era, site.url());
      const cancel = new AbortController();
      const call = ana.call('hang', { signal: cancel.signal });
      await site.requested('/signal/started');
      cancel.abort();
      await assert.rejects(call);
      await site.requested('/signal/aborted');
      assert.deepEqual(await whoami(ana, ana.page), SIGNED_OUT);
    });
  }

  await it('lose their pages and waiting calls when their session ends', async (t) => {
    const held = new Promise((resolve) => {
      site.routes['/open-while-the-page-is'] = (_, response) => {
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
        resolve({ closed: once(response, 'close') });
      };
    });
    const [ana, bo] = [
      await visitor(t, server, SESSIONS, site.url()),
      await visitor(t, server, SESSIONS, site.url()),
    ];
    await ana.call('hold');
    const { closed } = await held;
    const call = callOf(await ana.call('pay'));
    await ana.transport.terminateSession();
    await closed;
    assert.notEqual((await me.run('result', call)).code, 0);
    assert.deepEqual(await whoami(bo, bo.page), SIGNED_OUT);
  });

  await it('leave nothing behind when the server is stopped', async () => {
    server.child.kill();
    await server.ended;
    await eventually(() => processesOf(me).length === 0);
  });
});

test('a page named on the command line gives no client the cookies of another', async (t) => {
  const site = await serve(t, ACCOUNT);
  const server = await httpServer(t, user(t), site.url());
  for (const era of ERAS) {
    await t.test(era, async (t) => {
      const [ana, bo] = [
        await visitor(t, server, era, site.url()),
        await visitor(t, server, era, site.url()),
      ];
      await ana.call('sign_in');
      assert.deepEqual(await whoami(bo, bo.page), SIGNED_OUT);
      // Clients without a session can have no mirrored tools of their own, so those may be missing.
      const mirrored = (client, name) =>
        client.use(name).then(textOf, (error) => assert.equal(era, SESSIONLESS, error) ?? '');
      await mirrored(ana, 'sign_in');
      assert.doesNotMatch(await mirrored(bo, 'whoami'), /token/);
    });
  }
});

test('with --shared, clients of both eras have the same pages, cookies and calls', async (t) => {
  const site = await serve(t, ACCOUNT);
  const server = await httpServer(t, user(t), '--shared');
  const ana = await visitor(t, server, SESSIONS, site.url());
  const call = callOf(await ana.call('sign_in'));
  await ana.transport.terminateSession();
  for (const era of ERAS) {
    const bo = await visitor(t, server, era, site.url());
    assert.deepEqual([await whoami(bo, ana.page), await whoami(bo, bo.page)], [SIGNED_IN, SIGNED_IN]);
    assert.equal(outcomeOf(await bo.use('result', { call })), 'done');
  }
});
