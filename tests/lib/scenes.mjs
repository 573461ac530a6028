// Many small cases on one browser: each gets a site and a tab of its own.
import assert from 'node:assert/strict';
import { CASE_LIMIT_MS } from './cases.mjs';
import { differs } from './differences.mjs';
import { page, serve } from './site.mjs';
import { user } from './toolpage.mjs';

/** A deadline that no test outlasts, so an answer that comes at all did not wait for it. */
const PATIENCE = { '--timeout': '3600', '--wait': '20' };

/** `args`, and the patient value of each timing flag that they leave out. */
export const patient = (...args) => [
  ...args,
  ...Object.entries(PATIENCE).flatMap((flag) => (args.includes(flag[0]) ? [] : flag)),
];

export const PING = "tool('ping', () => 'pong');";
/** In a page's script: the origin of its own server as another site. */
export const OTHER = "('http://localhost:' + location.port)";

export const namesOf = (tools) => tools?.map(({ name }) => name);
export const notesOf = ({ notes = [] }) => notes.join('\n');

/** A route that answers with `status`. */
export const answer =
  (status, body = '', headers = {}) =>
  (_request, response) =>
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);

export const redirect = (location, status = 302) => answer(status, '', { location });

export const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

/** A form tool that submits itself. */
export const form = (name, attributes = '', controls = '<input name="q">') =>
  `<form toolname="${name}" tooldescription="Test form." toolautosubmit ${attributes}>
    ${controls}<button>Send</button></form>`;

const EXIT_CODES = { done: 0, failed: 1, invalid: 2, denied: 3, unknown: 4, pending: 5 };
const brief = (reply) => JSON.stringify(reply).slice(0, 1500);

export function assertEnded(reply, outcome, error) {
  assert.equal(reply.outcome, outcome, `not ${outcome}: ${brief(reply)}`);
  assert.equal(reply.code, EXIT_CODES[outcome]);
  if (error) assert.match(reply.error, error);
}

export function assertDone(reply, value) {
  assertEnded(reply, 'done');
  assert.deepEqual(reply.value, value, `not ${brief(value)}: ${brief(reply)}`);
}

/** What can be done with a handle. */
export function tabOf(me, handle) {
  const list = (...flags) => me.json('tools', handle, ...patient(...flags));
  return {
    handle,
    list,
    names: async (...flags) => namesOf((await list(...flags)).tools),
    call: (...args) => me.json('call', handle, ...patient(...args)),
  };
}

/**
 * Starts a background host, which the `bystander` tab keeps alive. `scene(name, routes, body)` is a subtest
 * that opens `/` of `routes` (or one page's HTML) and gives `body` the site and the tab.
 */
export async function stage(t, me = user(t)) {
  async function open(url) {
    const listing = await me.open(url, ...patient());
    return { ...tabOf(me, listing.page), opened: listing };
  }
  const bystander = await open((await serve(t, { '/': page(PING) })).url());
  const scene = (name, routes, body) =>
    differs(t, name) ||
    t.test(name, { timeout: CASE_LIMIT_MS }, async (t) => {
      const site = await serve(t, typeof routes === 'string' ? { '/': routes } : routes);
      const tab = await open(site.url());
      t.after(() => me.run('close', tab.handle));
      await body({ site, tab, t });
    });
  return { me, open, bystander, scene };
}
