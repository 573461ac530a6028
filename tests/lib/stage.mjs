// The usual start of a test: a user, and a site with one page.
import { page, serve } from './site.mjs';
import { user } from './toolpage.mjs';

/** Limits that a slow machine does not reach. They cost nothing, since waiting ends on events. */
export const PATIENT = ['--wait', '120', '--timeout', '120'];

export async function stage(t, script = '', body = '') {
  const me = user(t);
  const site = await serve(t, { '/': page(script, body) });
  return { me, site, url: site.url() };
}

/** The same, with the page open in the background host. */
export async function stageOpen(t, script, body) {
  const staged = await stage(t, script, body);
  return { ...staged, tab: await staged.me.open(staged.url, ...PATIENT) };
}

/** The same, with the page named to an MCP server. */
export async function stageMcp(t, script, body) {
  const staged = await stage(t, script, body);
  return { ...staged, ...(await staged.me.mcp([staged.url, ...PATIENT])) };
}

export const namesOf = ({ tools }) => tools.map(({ name }) => name).sort();

/** A page's `meet {count, id}` answers only once `count` calls are under way together. */
export const BARRIER = `
  const arrived = [];
  tool('meet', ({ count, id }) => new Promise((resolve) => {
    arrived.push(() => resolve(id));
    if (arrived.length === count) for (const leave of arrived.splice(0).reverse()) leave();
  }));`;
