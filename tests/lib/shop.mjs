// A page with tools that need a person, whose server records each run.
import fs from 'node:fs';
import { page, serve } from './site.mjs';

/** `ran(what)` has reached the site by the time it returns, so no run goes unrecorded. */
const RAN = `const ran = (what) => {
  const request = new XMLHttpRequest();
  request.open('POST', '/signal/ran', false);
  request.send(what);
  return what;
};`;

export const CONSEQUENTIAL = '{ annotations: { consequentialHint: true } }';

/** `run {code}` lets a test act as the page at a moment of its choosing. */
export const shopPage = (script = '', body = '') =>
  page(
    `${RAN}
    const inputSchema = { type: 'object', properties: { to: { type: 'string' }, cents: { type: 'integer' } } };
    let registration;
    function offerPay(extra = {}, execute = ({ to }) => ran('paid ' + to)) {
      registration?.abort();
      registration = new AbortController();
      return tool('pay', execute, { inputSchema, ...${CONSEQUENTIAL}, ...extra }, { signal: registration.signal });
    }
    offerPay();
    tool('look', () => 'seen', { annotations: { readOnlyHint: true } });
    tool('note', () => ran('noted'));
    tool('erase', () => (confirm('Erase it all?') ? ran('erased') : 'kept'));
    tool('rename', () => prompt('New name?', 'Ana'));
    tool('run', async ({ code }) => (await eval(code)) ?? null, { annotations: { readOnlyHint: true } });
    const booking = document.forms[0];
    booking.addEventListener('submit', (event) => {
      event.preventDefault();
      const result = ran('booked ' + booking.guest.value);
      if (event.agentInvoked) event.respondWith(Promise.resolve(result));
    });
    ${script}`,
    `<form toolname="book" tooldescription="Books a table." method="post" action="/signal/posted">
      <input name="guest"><input name="pin" type="password"><input name="price" type="hidden" value="10">
      <button>Book</button></form>${body}`,
  );

/** `runs()` gives what has run since it was last called. */
export function runsOf(site) {
  let seen = 0;
  return () => {
    const all = site.requests.filter(({ path }) => path === '/signal/ran').map(({ body }) => body);
    const fresh = all.slice(seen);
    seen = all.length;
    return fresh;
  };
}

export async function shop(t, routes = {}) {
  const site = await serve(t, { '/': shopPage(), ...routes });
  return { site, url: site.url(), runs: runsOf(site) };
}

export const readLog = (file) => fs.readFileSync(file, 'utf8').trimEnd().split('\n').map(JSON.parse);
