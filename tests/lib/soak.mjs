// Many calls over many pages, with navigation, cancellation and killed renderers, checked against what the site saw run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { eventually, processesOf, renderersOf } from './processes.mjs';
import { page, serve } from './site.mjs';
import { outcomeOf, textOf, user } from './toolpage.mjs';

// A synchronous request has reached the site before the tool goes on, so no run goes unrecorded.
const PAGE = page(
  `const ran = (id) => {
    const request = new XMLHttpRequest();
    request.open('GET', '/ran?' + id, false);
    request.send();
  };
  const inputSchema = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
  const define = (name, rest, extra) => tool(name, ({ id }) => (ran(id), rest(id)), { inputSchema, ...extra });
  define('echo', (id) => 'echo ' + id);
  define('slow', (id) => wait(id % 20).then(() => 'slow ' + id));
  define('fail', (id) => Promise.reject(new Error('fail ' + id)));
  define('hang', () => new Promise(() => {}));
  define('leave', (id) => { location.href = '/?' + id; return new Promise(() => {}); });
  define('pay', (id) => 'pay ' + id, { annotations: { consequentialHint: true } });
  document.forms[0].onsubmit = (event) => ran(event.target.elements.id.value);`,
  '<form toolname="form" tooldescription="Navigates." toolautosubmit><input name="id" type="number"></form>',
);

/** Each kind of call, its share in a thousand, and the outcomes that it may have besides `invalid` and `unknown`. */
const KINDS = [
  ['echo', 700, ['done']],
  ['slow', 150, ['done']],
  ['fail', 50, ['failed']],
  ['bad', 40, []],
  ['hang', 30, []],
  ['leave', 10, ['done']],
  ['form', 10, ['done']],
  ['pay', 10, ['pending', 'denied']],
];

const BY_SHARE = KINDS.flatMap((kind) => Array(kind[1]).fill(kind));

function seeded(seed) {
  let state = seed >>> 0 || 1;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const anonymousMemory = (pid) =>
  Number(/RssAnon:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** Throws at the first broken promise. Returns the tally, and the host's heap in MiB at each tenth of the run. */
export async function soak(t, { calls, pages, lanes, killEvery, seed }) {
  const random = seeded(seed);
  const runs = new Map();
  const onRun = new Map();
  const site = await serve(t, {
    '/': PAGE,
    '/ran': (request, response) => {
      const id = Number(request.url.split('?')[1]);
      runs.set(id, (runs.get(id) ?? 0) + 1);
      onRun.get(id)?.();
      response.writeHead(204).end();
    },
  });
  const me = user(t);
  const { client, pid, use } = await me.mcp(['--wait', '20', '--timeout', '50']);
  const strays = [];
  client.onerror = (error) => strays.push(error.message);

  const open = async () =>
    /@\d+/.exec(textOf(await use('open', { url: site.url() })).match(/^\S+ @\d+ .* has 7 tools/))?.[0] ??
    open();
  const slots = [];
  while (slots.length < pages) slots.push(Promise.resolve(await open()));

  const outcomes = new Map();
  const callIds = new Set();
  const memory = [];
  let kills = 0;

  async function play(id) {
    const [kind, , allowed] = BY_SHARE[random(BY_SHARE.length)];
    const slot = random(pages);
    const opening = slots[slot];
    const cancel = new AbortController();
    if (kind === 'hang') onRun.set(id, () => cancel.abort());
    const request = {
      page: await opening,
      tool: kind === 'bad' ? 'echo' : kind,
      input: { id: kind === 'bad' ? `${id}` : id },
    };
    const result = await use('call', request, { signal: cancel.signal })
      .catch((error) => assert.ok(cancel.signal.aborted, `${kind} ${id}: ${error.message}`))
      .finally(() => onRun.delete(id));
    if (!result) return 'cancelled';
    const [outcome, text] = [outcomeOf(result), textOf(result)];
    const about = `${kind} ${id}: ${text}`;
    assert.ok(
      ['invalid', ...(kind === 'bad' || kind === 'pay' ? [] : ['unknown']), ...allowed].includes(outcome),
      about,
    );
    assert.ok(!callIds.has(result._meta['toolpage/call']), about);
    callIds.add(result._meta['toolpage/call']);
    if (outcome === 'done' || outcome === 'failed') assert.equal(runs.get(id), 1, about);
    if (['echo', 'slow', 'fail'].includes(kind) && allowed.includes(outcome))
      assert.equal(result.content[0].text, `${kind} ${id}`);
    if (/invalid: (the page crashed|no open page)/.test(text) && slots[slot] === opening)
      slots[slot] = open();
    return outcome;
  }

  let started = 0;
  const lane = async () => {
    while (started < calls) {
      const id = ++started;
      if (id % Math.ceil(calls / 10) === 0) memory.push(anonymousMemory(pid));
      if (id % killEvery === 0) {
        const renderers = renderersOf(me);
        const victim = renderers[random(renderers.length)];
        kills += Number(victim !== undefined && process.kill(victim.pid, 'SIGKILL'));
      }
      outcomes.set(id, await play(id));
    }
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  await Promise.all(slots);
  await client.close();
  await eventually(() => processesOf(me).length === 0);

  const tally = {};
  for (const [id, outcome] of outcomes) {
    tally[outcome] = (tally[outcome] ?? 0) + 1;
    const most = ['invalid', 'denied', 'pending'].includes(outcome) ? 0 : 1;
    assert.ok((runs.get(id) ?? 0) <= most, `call ${id} was ${outcome}, and ran ${runs.get(id)} times`);
  }
  assert.equal(outcomes.size, calls);
  // The client sees a second answer as one to an unknown request. So it does an answer that crossed a cancellation.
  const repeats = strays.filter((message) => callIds.has(/"toolpage\/call":"(\w+)"/.exec(message)?.[1]));
  assert.deepEqual(repeats, []);
  return { tally, kills, memory };
}
