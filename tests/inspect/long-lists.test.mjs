// The inspector's page with 1,000 tools and 10,000 calls.
import assert from 'node:assert/strict';
import test from 'node:test';
import { client } from '../lib/inspected.mjs';
import { model } from '../lib/providers.mjs';
import { page } from '../lib/site.mjs';
import { MARKUP, session } from './session.mjs';

test('long lists make only the rows in view, and a chat’s calls join them', async (t) => {
  const scripted = await model(t, 'openai', ({ step }) =>
    step ? { text: MARKUP } : { calls: [['t1', {}]] },
  );
  const many = page(`
    for (let n = 0; n < 1000; n++) tool('t' + n, () => n);`);
  const { inspector, i } = await session(t, many, ...scripted.flags);
  const isWindowed = async (list) => assert.ok((await i.texts(`${list} .row`)).length < 30);

  await i.sees('#tool-count', ['1,000']);
  await i.click('#tools .row');
  await i.press('End');
  await i.sees('#tools [aria-selected=true][aria-posinset="1000"] .name', ['t999']);
  await isWindowed('#tools');

  await i.click('#chat-tab');
  await i.type('#chat-text', 'Try one');
  await i.press('Enter');
  await i.sees('#chat-log > *', ['You: Try one', 't1done', `Model: ${MARKUP}`]);
  await i.click('#chat-log button');
  await i.sees('#call .scroller > .muted', /^#1 · Chat/);

  const api = client(inspector.url);
  const call = { page: await i.value('#pages'), tool: 't2', input: '{}' };
  for (let batch = 0; batch < 909; batch++)
    await Promise.all(Array.from({ length: 11 }, () => api.ask('run', call)));
  await i.sees('#call-count', ['10,000']);
  await isWindowed('#calls');
  await i.press('Home');
  await i.ends(10_000, 'done');
  await i.press('End');
  await i.ends(1, 'done');
  await i.type('#call-filter', 'chat');
  await i.sees('#calls .name', ['t1']);
  assert.deepEqual(i.tab.errors, []);
});
