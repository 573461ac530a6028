// Scripted model servers on loopback. Each reads its provider's wire format strictly, and answers in it.
//
// `read` gives `{model, key, system, tools, turns}`. A turn is `{user}`, `{model, calls}` or `{result}`.
// `write` takes `{text, calls: [[name, arguments]], stop}`, where `stop` is `length` or `refusal`.
// Each format has the key and the model in its own place, so `read` also gets the headers and the path.
import assert from 'node:assert/strict';
import { serve } from './site.mjs';

const isObject = (value) => value?.constructor === Object;
const only = (object, ...keys) =>
  assert.deepEqual(
    Object.keys(object).filter((key) => !keys.includes(key)),
    [],
    'unknown fields',
  );
let serial = 0;

function checkSchema(schema) {
  assert.equal(schema.type, 'object');
  for (const key of ['oneOf', 'anyOf', 'allOf', 'enum', 'not'])
    assert.ok(!(key in schema), `top-level ${key}`);
  for (const key of Object.keys(schema.properties)) assert.match(key, /^[\w.-]{1,64}$/);
  JSON.stringify(schema, (key, value) => {
    assert.ok(
      key !== '$ref' && (value?.type !== 'array' || value.items),
      'a reference, or an array without items',
    );
    return value;
  });
}

/** What every provider insists on: plain, distinct names, and one result for each call, right after it. */
function checkRequest({ tools, turns }) {
  const calls = turns.flatMap((turn) => turn.calls ?? []);
  for (const { name } of [...tools, ...calls]) assert.match(name, /^[a-zA-Z_][\w-]{0,63}$/);
  assert.equal(new Set(tools.map(({ name }) => name)).size, tools.length, 'tool names repeat');
  for (const { schema } of tools) checkSchema(schema);
  for (const call of calls) assert.ok(isObject(call.input), 'arguments are not an object');
  let open = [];
  for (const turn of turns) {
    if ('result' in turn) {
      const call = open.shift();
      assert.ok(call && turn.result, 'an empty result, or one without a call');
      assert.deepEqual([turn.id, turn.name ?? call.name], [call.id, call.name]);
    } else {
      assert.deepEqual(open, [], 'calls without results');
      open = [...(turn.calls ?? [])];
    }
  }
  assert.deepEqual(open, [], 'calls without results');
}

const functions = (tools = []) =>
  tools.map(({ type, function: { name, description, parameters } }) => {
    assert.equal(type, 'function');
    return { name, description, schema: parameters };
  });

const openai = {
  path: () => '/v1/chat/completions',
  variables: ['OPENAI_API_KEY', 'OPENAI_BASE_URL'],
  error: (message, code) => ({ error: { message, type: 'invalid_request_error', param: null, code } }),
  read(body, headers) {
    only(body, 'model', 'messages', 'tools', 'stream');
    assert.notDeepEqual(body.tools, []);
    const [system, ...messages] = body.messages;
    assert.equal(system.role, 'system');
    const turns = messages.map(({ role, content, tool_calls = [], tool_call_id, ...others }) => {
      only(others, 'reasoning_content');
      if (role === 'user') return { user: content };
      if (role === 'tool') return { result: content, id: tool_call_id ?? assert.fail('no tool_call_id') };
      assert.equal(role, 'assistant');
      const calls = tool_calls.map(({ id, function: it }) => ({
        id,
        name: it.name,
        input: JSON.parse(it.arguments),
      }));
      return { model: content ?? '', calls, ...others };
    });
    const key = headers.authorization?.replace('Bearer ', '');
    const account = [headers['openai-organization'], headers['openai-project']];
    return { model: body.model, key, account, system: system.content, tools: functions(body.tools), turns };
  },
  write({ text, calls, stop, more }) {
    const tool_calls = calls.map(([name, input]) => ({
      id: `call_${serial++}`,
      type: 'function',
      function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
    }));
    const words =
      stop === 'refusal' ? { content: null, refusal: text } : { content: text || null, refusal: null };
    const message = { role: 'assistant', ...words, ...more, ...(calls.length && { tool_calls }) };
    const finish_reason = stop === 'length' ? stop : calls.length ? 'tool_calls' : 'stop';
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    return { object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage };
  },
};

const anthropic = {
  path: () => '/v1/messages',
  variables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'],
  error: (message, type = 'invalid_request_error') => ({ type: 'error', error: { type, message } }),
  read(body, headers) {
    only(body, 'model', 'messages', 'tools', 'stream', 'system', 'max_tokens');
    assert.ok(body.max_tokens > 0 && body.max_tokens <= 21_333, 'an answer so long has to be streamed');
    assert.ok(headers['anthropic-version'] && body.messages[0].role === 'user');
    const turns = body.messages.flatMap(({ role, content }, index) => {
      const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
      const of = (type) => blocks.filter((block) => block.type === type);
      assert.ok(blocks.length && of('text').every(({ text }) => text.trim()), 'empty content');
      const text = of('text').map((block) => block.text);
      if (role === 'user') {
        const results = of('tool_result').map((block) => ({
          result: block.content,
          id: block.tool_use_id,
          isError: block.is_error,
        }));
        assert.ok(!results.length || body.messages[index - 1].role === 'assistant', 'results are split');
        return [...results, ...text.map((user) => ({ user }))];
      }
      assert.notEqual(blocks.at(-1).type, 'thinking', 'a turn ends in thought');
      const calls = of('tool_use').map(({ id, name, input }) => ({ id, name, input }));
      for (const { id } of calls) assert.match(id, /^[\w-]+$/);
      if (calls[0]?.id.startsWith('toolu_'))
        assert.equal(blocks[0].signature, 'signed', 'thinking was dropped');
      return [{ model: text.join(''), calls }];
    });
    const tools = (body.tools ?? []).map((tool) => {
      only(tool, 'name', 'description', 'input_schema');
      return { name: tool.name, description: tool.description, schema: tool.input_schema };
    });
    return { model: body.model, key: headers['x-api-key'], system: body.system, tools, turns };
  },
  write: ({ text, calls, stop }) => ({
    type: 'message',
    role: 'assistant',
    content: [
      { type: 'thinking', thinking: 'Let me see.', signature: 'signed' },
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(([name, input]) => ({ type: 'tool_use', id: `toolu_${serial++}`, name, input })),
    ],
    stop_reason:
      { length: 'max_tokens', refusal: 'refusal' }[stop] ?? (calls.length ? 'tool_use' : 'end_turn'),
    usage: { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 10 },
  }),
};

const gemini = {
  path: (name) => `/v1beta/models/${name}:generateContent`,
  variables: ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL'],
  error: (message, reason) => ({
    error: { code: 400, message, status: 'INVALID_ARGUMENT', details: [{ reason }] },
  }),
  read(body, headers, path) {
    only(body, 'contents', 'tools', 'systemInstruction');
    const turns = body.contents.flatMap(({ role, parts }, index) => {
      assert.ok(parts.length, 'no parts');
      const before = body.contents[index - 1];
      if (role === 'user') {
        assert.ok(!parts[0].functionResponse || before.role === 'model', 'results are split');
        return parts.map(({ text, functionResponse: it }) =>
          it ? { result: it.response.content, name: it.name, id: it.id } : { user: text },
        );
      }
      assert.deepEqual([role, before.role], ['model', 'user']);
      const calls = parts.filter((part) => part.functionCall);
      const [signature, ...others] = calls.map((part) => part.thoughtSignature);
      assert.ok(!calls.length || signature, 'Function call is missing a thought_signature');
      assert.ok(!others.some(Boolean), 'a signature has moved');
      const plain = calls.map(({ functionCall: { id, name, args } }) => ({ id, name, input: args }));
      return [{ model: parts.map((part) => part.text ?? '').join(''), calls: plain, signature }];
    });
    const tools = (body.tools ?? []).flatMap((tool) => {
      only(tool, 'functionDeclarations');
      return tool.functionDeclarations.map(({ parametersJsonSchema: schema, ...rest }) => ({
        ...rest,
        schema,
      }));
    });
    const system = body.systemInstruction.parts[0].text;
    return { model: /([^/]+):/.exec(path)[1], key: headers['x-goog-api-key'], system, tools, turns };
  },
  write({ text, calls, stop }) {
    if (stop === 'refusal') return { promptFeedback: { blockReason: 'SAFETY' } };
    const parts = calls.map(([name, args], index) => ({
      functionCall: { id: `id${serial++}`, name, args },
      ...(index === 0 && { thoughtSignature: 'c2lnbmVk' }),
    }));
    const content = { role: 'model', parts: text ? [{ text }, ...parts] : parts };
    return {
      candidates: [{ content, finishReason: stop === 'length' ? 'MAX_TOKENS' : 'STOP' }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 6, thoughtsTokenCount: 4 },
    };
  },
};

const ollama = {
  path: () => '/api/chat',
  variables: ['OLLAMA_API_KEY', 'OLLAMA_HOST'],
  error: (error) => ({ error }),
  read(body, headers) {
    only(body, 'model', 'messages', 'tools', 'stream');
    assert.equal(body.stream, false, 'it streams unless told not to');
    const [system, ...messages] = body.messages;
    const turns = messages.map(({ role, content = '', tool_calls = [] }) => {
      const calls = tool_calls.map(({ function: it }) => ({ name: it.name, input: it.arguments }));
      return { user: { user: content }, tool: { result: content }, assistant: { model: content, calls } }[
        role
      ];
    });
    const key = headers.authorization?.replace('Bearer ', '');
    return { model: body.model, key, system: system.content, tools: functions(body.tools), turns };
  },
  write: ({ text, calls, stop }) => ({
    message: {
      role: 'assistant',
      content: text,
      ...(calls.length && {
        tool_calls: calls.map(([name, input]) => ({ function: { name, arguments: input } })),
      }),
    },
    done: true,
    done_reason: stop === 'length' ? stop : 'stop',
    prompt_eval_count: 100,
    eval_count: 10,
  }),
};

export const PROVIDERS = { openai, anthropic, gemini, ollama };

/**
 * Serves a model until the test ends, and fails the test if a request broke the format. `script` gets each
 * request, with the user's last words as `prompt` and the `results` and the `step` since. It returns what
 * `write` takes, or `{status, headers, body}`.
 */
export async function model(t, provider, script, name = 'scripted-1') {
  const format = PROVIDERS[provider];
  const path = format.path(name);
  const [asked, faults] = [[], []];
  async function answer({ body, headers, url }) {
    try {
      assert.deepEqual([url, headers['content-type']], [path, 'application/json']);
      const request = format.read(JSON.parse(body), headers, url);
      checkRequest(request);
      const last = request.turns.findLastIndex((turn) => 'user' in turn);
      const since = request.turns.slice(last + 1);
      request.prompt = request.turns[last].user;
      request.results = since.flatMap((turn) => turn.result ?? []);
      request.step = since.filter((turn) => 'model' in turn).length;
      asked.push(request);
      const answer = (await script(request)) ?? { text: 'Done.' };
      return answer.status ? answer : { status: 200, body: format.write({ text: '', calls: [], ...answer }) };
    } catch (error) {
      faults.push(error.message);
      return { status: 400, body: format.error(error.message) };
    }
  }
  const site = await serve(t, {
    async [path](request, response) {
      const { status, headers, body = {} } = await answer(request);
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    },
  });
  t.after(() => assert.deepEqual(faults, []));
  return { ...site, asked, flags: ['--model', `${provider}:${name}`, '--base-url', site.origin] };
}
