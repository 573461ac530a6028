// Asking the person through their MCP client, in both protocol eras.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { ACCEPT, callOf, ERAS, gist, overStdio } from '../lib/clients.mjs';
import { eventually } from '../lib/processes.mjs';
import { readLog, shop } from '../lib/shop.mjs';
import { decide } from '../lib/terminal.mjs';
import { outcomeOf, textOf, user } from '../lib/toolpage.mjs';

for (const era of ERAS) {
  test(`a client of ${era} that can ask`, async (t) => {
    const me = user(t);
    const { site, url, runs } = await shop(t);
    const log = path.join(me.dir, 'calls.jsonl');
    const { use, person } = await overStdio(t, me, era, [url, '--log', log], { elicit: true });
    const it = casesOf(t);
    const answering = (answer) => {
      person.asked.length = 0;
      person.answer = typeof answer === 'function' ? answer : () => answer;
    };

    await it('shows the origin, the tool and the exact input, and runs it once after a yes', async () => {
      let before;
      answering(() => {
        before = runs();
        return ACCEPT;
      });
      const input = { to: `${'long '.repeat(2000)}end`, cents: 1050 };
      assert.equal(outcomeOf(await use('call', { tool: 'pay', input })), 'done');
      for (const part of [site.origin, 'pay', JSON.stringify(input)])
        assert.ok(person.asked[0].message.includes(part), part.slice(0, 40));
      assert.deepEqual([before, runs()], [[], [`paid ${input.to}`]]);
      assert.equal(readLog(log).at(-1).approvedBy, 'elicitation');
    });

    await it('asks again for the same call, also of a mirrored tool, and never for a plain one', async () => {
      answering(ACCEPT);
      for (const _ of [1, 2]) assert.deepEqual(gist(await use('pay', { to: 'Ana' })), ['done', 'paid Ana']);
      await use('note');
      assert.equal(person.asked.length, 2);
      assert.deepEqual(runs(), ['paid Ana', 'paid Ana', 'noted']);
    });

    await it('does not ask about input that is invalid', async () => {
      answering(ACCEPT);
      assert.equal(outcomeOf(await use('pay', { cents: 'many' })), 'invalid');
      assert.deepEqual(person.asked, []);
    });

    await it('takes a form sent with its box unticked as a no', async () => {
      answering({ action: 'accept', content: { approve: false } });
      const result = await use('pay', { to: 'Bo' });
      assert.deepEqual([outcomeOf(result), result.isError, runs()], ['denied', true, []]);
    });

    await it('names a route that works after a decline', async (t) => {
      answering({ action: 'decline' });
      let result = await use('pay', { to: 'Cy' });
      assert.equal(outcomeOf(result), 'denied');
      assert.match(textOf(result), /toolpage approve/);
      // A loaded machine can make a decline look like a person's, which is then denied again.
      await eventually(async () => {
        result = await use('pay', { to: 'Cy' });
        return outcomeOf(result) === 'pending';
      });
      assert.deepEqual(runs(), []);
      await decide(t, me, callOf(result));
      assert.deepEqual(gist(await use('result', { call: callOf(result) })), ['done', 'paid Cy']);
      assert.deepEqual(runs(), ['paid Cy']);
    });

    await it('leaves the call pending when the question is dismissed', async (t) => {
      answering({ action: 'cancel' });
      const result = await use('pay', { to: 'Di' });
      assert.deepEqual([outcomeOf(result), result.isError ?? false], ['pending', false]);
      assert.match(textOf(result), /toolpage approve/);
      await decide(t, me, callOf(result), 'n');
      assert.equal(outcomeOf(await use('result', { call: callOf(result) })), 'denied');
      assert.deepEqual(runs(), []);
    });

    await it('keeps a no from the terminal when the client says yes afterwards', async (t) => {
      answering({ action: 'cancel' });
      const call = callOf(await use('pay', { to: 'Ed' }));
      answering(() => decide(t, me, call, 'n').then(() => ACCEPT));
      assert.equal(outcomeOf(await use('pay', { to: 'Ed' })), 'denied');
      assert.deepEqual(runs(), []);
    });

    await it('keeps the answers to simultaneous questions apart', async () => {
      answering(({ message }) => ({ action: 'accept', content: { approve: message.includes('yes') } }));
      const results = await Promise.all(['no1', 'yes1', 'no2', 'yes2'].map((to) => use('pay', { to })));
      assert.deepEqual(results.map(outcomeOf), ['denied', 'done', 'denied', 'done']);
      assert.deepEqual(runs().sort(), ['paid yes1', 'paid yes2']);
    });

    await it('asks once about a filled form, without showing its password', async () => {
      answering(ACCEPT);
      assert.deepEqual(gist(await use('book', { guest: 'Flo', pin: 'hunter2' })), ['done', 'booked Flo']);
      assert.deepEqual([person.asked.length, runs()], [1, ['booked Flo']]);
      assert.match(person.asked[0].message, /"guest" = "Flo"/);
      assert.doesNotMatch(person.asked[0].message, /field:.*hunter2/);
    });

    await it("passes on the page's confirm() and prompt()", async () => {
      answering(ACCEPT);
      assert.deepEqual(gist(await use('erase')), ['done', 'erased']);
      assert.match(person.asked[0].message, /Erase it all\?/);
      answering({ action: 'decline' });
      assert.deepEqual(gist(await use('erase')), ['done', 'kept']);
      assert.deepEqual(runs(), ['erased']);
      for (const text of ['Zoë', '']) {
        answering({ action: 'accept', content: { text } });
        assert.deepEqual(gist(await use('rename')), ['done', text]);
      }
    });

    await it('asks separately about a dialog of an approved tool', async () => {
      await use('run', { code: `offerPay({}, () => String(confirm('Add a tip?')))` });
      answering(({ message }) => ({ action: 'accept', content: { approve: !message.includes('tip') } }));
      assert.deepEqual(gist(await use('call', { tool: 'pay' })), ['done', 'false']);
      assert.equal(person.asked.length, 2);
    });

    await it('does not run what changed while the question was on the screen', async () => {
      answering(async () => {
        await use('run', { code: `offerPay({ description: 'Pays double.' })` });
        return ACCEPT;
      });
      const result = await use('call', { tool: 'pay', input: { to: 'Gil' } });
      assert.deepEqual([outcomeOf(result), runs()], ['denied', []]);
      assert.match(textOf(result), /void/);
    });
  });
}
