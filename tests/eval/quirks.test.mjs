// What only one provider, or one family of servers, does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { asks, call, files, follows, grades, trials } from '../lib/evals.mjs';
import { model } from '../lib/providers.mjs';
import { user } from '../lib/toolpage.mjs';

test('OpenAI gets its own account and no other provider’s key, and keeps its prompt cache', async (t) => {
  const server = await model(t, 'openai', () => undefined, 'gpt-6');
  const me = user(t, {
    ANTHROPIC_API_KEY: 'not-for-openai',
    OPENAI_ORG_ID: 'org-1',
    OPENAI_PROJECT_ID: 'proj_1',
  });
  await me.run(...files(me, [asks('Hi')]), ...server.flags);
  assert.deepEqual([server.asked[0].key, server.asked[0].account], ['none', ['org-1', 'proj_1']]);
});

test('reasoning goes back only under the name that it came by', async (t) => {
  const fields = ['reasoning_content', 'reasoning'];
  const answers = fields.map((field) => [field, [{ calls: [['find', {}]], more: { [field]: 'Hm.' } }]]);
  const server = await model(t, 'openai', follows(Object.fromEntries(answers)));
  const me = user(t);
  await me.run(
    ...files(
      me,
      fields.map((field) => asks(field, call('find'))),
    ),
    ...server.flags,
    '--jobs',
    '1',
  );
  const sentBack = server.asked.filter(({ step }) => step).map(({ turns }) => turns[1].reasoning_content);
  assert.deepEqual(sentBack, ['Hm.', undefined]);
});

const gemini = (finishReason, ...parts) => ({
  candidates: [{ finishReason, ...(parts.length && { content: { role: 'model', parts } }) }],
});
const anthropic = (stop_reason) => ({ content: [{ type: 'text', text: 'I will' }], stop_reason });
const ENDINGS = {
  gemini: {
    malformed: [200, gemini('MALFORMED_FUNCTION_CALL'), 'fail', /could not read/],
    unfinished: [200, gemini('CONTINUATION', { text: 'I will' }), 'error', /cut off/],
    other: [200, gemini('OTHER', { text: 'I will' }), 'error', /reason OTHER/],
  },
  anthropic: {
    paused: [200, anthropic('pause_turn'), 'error', /reason pause_turn/],
    full: [200, anthropic('model_context_window_exceeded'), 'error', /cut off/],
    misfit: [200, anthropic('schema_enforcement_failed'), 'fail', /could not read/],
  },
  ollama: {
    unreadable: [
      500,
      { error: "error parsing tool call: raw='{', err=unexpected end" },
      'fail',
      /could not read/,
    ],
    loaded: [
      200,
      { message: { role: 'assistant', content: '' }, done_reason: 'load' },
      'error',
      /reason load/,
    ],
  },
};

for (const [provider, endings] of Object.entries(ENDINGS)) {
  test(`${provider}: an answer that ends badly does not pass where no call is expected`, async (t) => {
    const server = await model(t, provider, ({ prompt }) => ({
      status: endings[prompt][0],
      body: endings[prompt][1],
    }));
    const me = user(t);
    const report = await me.json(
      ...files(
        me,
        Object.keys(endings).map((name) => asks(name)),
      ),
      ...server.flags,
    );
    assert.deepEqual(
      grades(report),
      Object.values(endings).map(([, , grade]) => grade),
    );
    for (const [name, [, , , reason]] of Object.entries(endings))
      assert.match(trials(report)[name].reason, reason);
    assert.equal(server.asked.length, report.cases.length);
  });
}

test('Gemini’s thoughts count as output even when nothing followed them', async (t) => {
  const body = { ...gemini('MAX_TOKENS'), usageMetadata: { promptTokenCount: 9, thoughtsTokenCount: 70 } };
  const server = await model(t, 'gemini', () => ({ status: 200, body }));
  const me = user(t);
  const { summary } = await me.json(...files(me, [asks('Hi')]), ...server.flags);
  assert.deepEqual(summary.tokens, { input: 9, output: 70 });
});
