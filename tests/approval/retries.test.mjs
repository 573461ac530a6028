// In 2026-07-28 an answer comes back in a retried request, which can be repeated, altered or made up.
import assert from 'node:assert/strict';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { ACCEPT, gist, overStdio, SESSIONLESS } from '../lib/clients.mjs';
import { shop } from '../lib/shop.mjs';
import { outcomeOf, user } from '../lib/toolpage.mjs';

test('a retried request', async (t) => {
  const me = user(t);
  const { url, runs } = await shop(t);
  const { send, use } = await overStdio(t, me, SESSIONLESS, [url], { elicit: true });
  const it = casesOf(t);
  const raw = (params) => send(params, { allowInputRequired: true });
  const retryOf = (request, { requestState, inputRequests }, response = ACCEPT) => ({
    ...request,
    requestState,
    inputResponses: { [Object.keys(inputRequests)[0]]: response },
  });
  async function begin(name, input, response) {
    const request = { name, arguments: input };
    return retryOf(request, await raw(request), response);
  }

  await it('runs once, however often it is replayed', async () => {
    const retry = await begin('pay', { to: 'Ana' });
    assert.deepEqual(runs(), []);
    const results = [...(await Promise.all([raw(retry), raw(retry), raw(retry)])), await raw(retry)];
    for (const result of results) assert.deepEqual(gist(result), ['done', 'paid Ana']);
    assert.deepEqual(runs(), ['paid Ana']);
  });

  await it('runs once when the first request was sent twice and both are approved', async () => {
    const retries = [await begin('pay', { to: 'Bo' }), await begin('pay', { to: 'Bo' })];
    for (const retry of retries) assert.equal(outcomeOf(await raw(retry)), 'done');
    assert.deepEqual(runs(), ['paid Bo']);
  });

  await it('is void with other arguments or another tool, but not with reordered keys', async () => {
    const retry = await begin('pay', { to: 'Cy', cents: 1 });
    const changes = [{ arguments: { to: 'Cy', cents: 100 } }, { arguments: {} }, { name: 'note' }];
    for (const change of changes) assert.equal(outcomeOf(await raw({ ...retry, ...change })), 'denied');
    assert.deepEqual(runs(), []);
    assert.equal(outcomeOf(await raw({ ...retry, arguments: { cents: 1, to: 'Cy' } })), 'done');
    assert.deepEqual(runs(), ['paid Cy']);
  });

  await it('approves nothing with a state that is made up or missing', async () => {
    const { requestState, ...retry } = await begin('pay', { to: 'Di' });
    for (const state of [`${requestState}x`, requestState.slice(1), ''])
      assert.equal(outcomeOf(await raw({ ...retry, requestState: state })), 'denied');
    assert.equal((await raw(retry)).resultType, 'input_required');
    assert.deepEqual(runs(), []);
  });

  await it('approves nothing without a well-formed answer', async () => {
    const { inputResponses, ...retry } = await begin('pay', { to: 'Ed' });
    const [key] = Object.keys(inputResponses);
    const odd = [
      {},
      { other: ACCEPT },
      { [key]: {} },
      { [key]: { ...ACCEPT, content: { approve: 'false' } } },
    ];
    for (const responses of odd) await raw({ ...retry, inputResponses: responses }).catch(() => {});
    await use('look');
    assert.deepEqual(runs(), []);
  });

  await it('cannot turn a no into a yes', async () => {
    const no = await begin('pay', { to: 'Flo' }, { action: 'accept', content: { approve: false } });
    assert.equal(outcomeOf(await raw(no)), 'denied');
    const yes = { ...no, inputResponses: { [Object.keys(no.inputResponses)[0]]: ACCEPT } };
    assert.deepEqual([outcomeOf(await raw(yes)), runs()], ['denied', []]);
  });

  await it('does not answer a later question of the same call', async () => {
    await use('run', { code: `offerPay({}, () => confirm('Add a tip?') ? ran('tipped') : 'no tip')` });
    const request = { name: 'call', arguments: { tool: 'pay' } };
    const first = retryOf(request, await raw(request));
    assert.equal((await raw(first)).resultType, 'input_required');
    const again = await raw(first);
    assert.deepEqual([again.resultType, runs()], ['input_required', []]);
    const result = await raw(retryOf(request, again, { action: 'decline' }));
    assert.deepEqual(gist(result), ['done', 'no tip']);
  });

  await it('is void once the page has been closed and opened again', async () => {
    const retry = await begin('call', { tool: 'pay', input: { to: 'Gil' } });
    await use('close');
    await use('open', { url });
    assert.deepEqual([outcomeOf(await raw(retry)), runs()], ['denied', []]);
  });
});
