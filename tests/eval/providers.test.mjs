// The same stories in each provider's wire format, against a tools file.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { asks, call, files, follows, grades, read, said, TOOLS, trials } from '../lib/evals.mjs';
import { model, PROVIDERS } from '../lib/providers.mjs';
import { user } from '../lib/toolpage.mjs';

const KEY = 'sk-made-up-0123456789abcdefXYZ';
const NO_BROWSER = { TOOLPAGE_BROWSER: '/no/such/browser' };

for (const [provider, format] of Object.entries(PROVIDERS)) {
  const [keyVariable, addressVariable] = format.variables;

  describe(provider, () => {
    test('makes calls together and in turn, and hears their mock outputs', async (t) => {
      const server = await model(
        t,
        provider,
        follows({
          Go: [
            { text: 'Looking.', calls: ['a', 'b'].map((q) => ['find', { q }]) },
            [['find', {}]],
            { text: 'Found.' },
          ],
        }),
      );
      const me = user(t, { ...NO_BROWSER, [keyVariable]: KEY, [addressVariable]: server.origin });
      const expected = [
        call('find', { q: 'a' }, { mockOutput: { id: 1 }, result: { id: 1 } }),
        call('find', { q: { $pattern: '^b' } }, { mockOutput: 'two' }),
        call('find'),
      ];
      const report = await me.json(
        ...files(me, [asks('Go', ...expected)]),
        '--model',
        `${provider}:scripted-1`,
      );
      assert.deepEqual([report.code, report.passed, report.mocked], [0, true, true]);
      assert.deepEqual([report.summary.steps, report.summary.tokens], [3, { input: 300, output: 30 }]);
      assert.deepEqual(
        trials(report).Go.steps.map(({ text }) => text),
        ['Looking.', '', 'Found.'],
      );
      const last = server.asked.at(-1);
      assert.deepEqual([last.model, last.key, last.results], ['scripted-1', KEY, ['{"id":1}', 'two', '{}']]);
      assert.deepEqual(last.tools, [
        { name: 'find', description: 'Finds a thing.', schema: TOOLS[0].inputSchema },
      ]);
      assert.match(last.system, /Today is \w{3}, \d\d \w{3} \d{4}\./);
      if (provider === 'gemini') assert.equal(last.turns[1].signature, 'c2lnbmVk');
    });

    test('is asked by its whole name, even one that ends like a reasoning effort', async (t) => {
      const server = await model(t, provider, () => undefined, 'qwen3-max');
      const me = user(t);
      await me.run(...files(me, [asks('Hi')]), ...server.flags);
      assert.equal(server.asked[0].model, 'qwen3-max');
    });

    test('gets earlier messages as its own history', async (t) => {
      const server = await model(t, provider, () => undefined);
      const me = user(t);
      const made = (name) => ({ role: 'model', type: 'functioncall', name, arguments: { q: name } });
      const gave = (name, response) => ({ role: 'user', type: 'functionresponse', name, response });
      const messages = [
        ...[said('First'), said('On it.', 'model'), made('find'), made('old.tool')],
        ...[gave('old.tool', { n: 2 }), gave('find', { result: 'one' }), made('find'), said('Next')],
      ];
      assert.equal(
        (await me.json(...files(me, [{ messages, expectedCall: null }]), ...server.flags)).code,
        0,
      );
      assert.deepEqual(
        server.asked[0].turns.map(
          (it) => it.user ?? it.result ?? [it.model, ...it.calls.map(({ input }) => input.q)],
        ),
        [
          'First',
          ['On it.', 'find', 'old.tool'],
          'one',
          '{"n":2}',
          ['', 'find'],
          'No result was recorded.',
          'Next',
        ],
      );
    });

    test('is given names and schemas that it accepts, which map back', async (t) => {
      const names = ['cart.add', 'cart_add', '3d', 'n'.repeat(100), 'web_search', 'googleSearch', 'añadir'];
      const inputSchema = {
        oneOf: [{ properties: { a: { $ref: '#/$defs/a' }, 'b[]': { type: 'string' } } }],
        $defs: { a: { type: 'array' } },
      };
      const server = await model(t, provider, ({ tools, step }) =>
        step ? undefined : { calls: tools.map(({ name }) => [name, {}]) },
      );
      const me = user(t);
      const tools = names.map((name, index) => ({
        name,
        description: 'Odd.',
        inputSchema: index ? inputSchema : null,
      }));
      const report = await me.json(
        ...files(me, [asks('All', ...names.map((name) => call(name)))], tools),
        ...server.flags,
      );
      assert.deepEqual(grades(report), ['pass']);
      assert.equal(server.asked[0].tools[1].name, 'cart_add');
    });

    test('that goes wrong fails, and an answer that is not whole never passes', async (t) => {
      const answers = {
        Unknown: [[['no such.tool', {}]]],
        Malformed: [[['find', '{"q": "a']]],
        Mistyped: [[['find', { q: 7 }]]],
        Refused: [{ text: 'No.', stop: 'refusal' }],
        Endless: Array(9).fill([['find', {}]]),
        Cut: [{ calls: [['find', provider === 'openai' ? '{"q' : {}]], stop: 'length' }],
        Empty: [{ status: 200, body: {} }],
      };
      const server = await model(t, provider, follows(answers));
      const me = user(t);
      const cases = Object.keys(answers).map((name) =>
        name === 'Empty' ? asks(name) : asks(name, call('find')),
      );
      const report = await me.json(...files(me, cases), ...server.flags);
      assert.deepEqual([report.code, grades(report)], [1, [...Array(5).fill('fail'), 'error', 'error']]);
      const { Unknown, Malformed, Mistyped, Refused, Endless, Cut } = trials(report);
      assert.equal(Unknown.steps[0].calls[0].tool, 'no such.tool');
      assert.match(Malformed.reason, /not a JSON object/);
      assert.match(Mistyped.reason, /ended invalid.*string/);
      assert.match(Refused.reason, provider === 'ollama' ? /not called/ : /refused/);
      assert.deepEqual([Endless.steps.length, Cut.steps[0].calls], [6, []]);
      const told = server.asked.find(({ prompt, step }) => prompt === 'Unknown' && step).turns.at(-1);
      assert.match(told.result, /^\[toolpage\] invalid: there is no tool named/);
      if (provider === 'anthropic') assert.equal(told.isError, true);
    });

    test('stops at once over a bad key or an unknown model', async (t) => {
      const echo = `Incorrect API key provided: ${KEY.slice(0, 6)}*****${KEY.slice(-4)}. (${KEY})`;
      const badKey = {
        status: provider === 'gemini' ? 400 : 401,
        body: format.error(echo, 'API_KEY_INVALID'),
      };
      const noModel = { status: 404, body: format.error('model not found') };
      for (const [answer, advice] of [
        [badKey, new RegExp(`refused the key.*Check ${keyVariable}`)],
        [noModel, provider === 'ollama' ? /ollama pull scripted-1/ : /Check --model/],
      ]) {
        const server = await model(t, provider, () => answer);
        const me = user(t, { [keyVariable]: KEY });
        const command = [...files(me, [asks('One'), asks('Two')]), ...server.flags, '--jobs', '1'];
        const { code, stdout, stderr } = await me.run(...command, '--json');
        assert.deepEqual([code, server.asked.length, JSON.parse(stdout).complete], [2, 1, false]);
        assert.match(stderr, advice);
        assert.doesNotMatch(stdout + stderr, /sk-mad|fXYZ/);
      }
    });

    test('cannot put the key into any output', async (t) => {
      const server = await model(
        t,
        provider,
        follows({
          Words: [{ text: KEY, calls: [[KEY, { [KEY]: [KEY] }]] }],
          Error: [{ status: 400, body: format.error(`${'x'.repeat(385)}${KEY}`) }],
          Body: [{ status: 200, body: format.error(`bad header "${KEY}"`) }],
        }),
      );
      const me = user(t, { [keyVariable]: `${KEY}\n` });
      const command = files(me, [asks('Words'), asks('Error'), asks('Body')]);
      const { stdout, stderr } = await me.run(
        ...command,
        ...server.flags,
        '--report',
        'r.json',
        '--html',
        'r.html',
      );
      assert.deepEqual(grades(JSON.parse(read(me, 'r.json'))), ['fail', 'error', 'error']);
      for (const text of [stdout, read(me, 'r.json'), read(me, 'r.html')]) assert.match(text, /\[key\]/);
      assert.doesNotMatch(stdout + stderr + read(me, 'r.json') + read(me, 'r.html'), /sk-mad/);
    });
  });
}

test('wrong usage sends nothing', async (t) => {
  const server = await model(t, 'openai', () => undefined);
  const me = user(t, { OPENAI_BASE_URL: server.origin });
  const command = files(me, [asks('Hi')]);
  const named = ['--model', 'openai:m'];
  for (const [flags, advice] of [
    [[], /--model/],
    [['--model', 'gpt-5'], /PROVIDER:NAME/],
    [[...named, '--base-url', server.url(`/v1?key=${KEY}`)], /A key goes in OPENAI_API_KEY/],
    [[...named, '--threshold', '90'], /0\.9 or 90%/],
    [[...named, '--runs', '0'], /--runs/],
    [[...named, '--filter', 'nothing'], /--filter/],
    [[...named, '--report', './suite.json'], /in use/],
    [[...named, '--report', 'suite.json/r.json'], /cannot be written/],
    [[...named, '--baseline', 'tools.json'], /not a report/],
  ]) {
    const { code, error } = await me.json(...command, ...flags);
    assert.equal(code, 2, error);
    assert.match(error, advice);
    assert.ok(!error.includes(KEY));
  }
  assert.match((await me.json(...files(me, [{ messages: [] }]), ...named)).error, /suite\.json:1/);
  assert.deepEqual(server.requests, []);
});

test('a redirect is not followed, since the key would go along', async (t) => {
  const other = await model(t, 'anthropic', () => undefined);
  const server = await model(t, 'anthropic', () => ({
    status: 307,
    headers: { location: other.url('/v1/messages') },
  }));
  const me = user(t, { ANTHROPIC_API_KEY: KEY });
  const { code } = await me.json(...files(me, [asks('Hi')]), ...server.flags);
  assert.deepEqual([code, other.requests], [2, []]);
});
