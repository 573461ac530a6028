// Requests to the server, and the stream of its updates.
import type { Refusal, Routes, Update } from './api.ts';
import { button, fill, h, part } from './dom.ts';
import { visible } from './text.ts';

const RETRY_MS = 1000;
const token = location.hash.slice(1);

export type Connection = 'connecting' | 'live' | 'lost' | 'refused';

export class Refused extends Error {
  status = 0;
}

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export async function request<Route extends keyof Routes>(
  route: Route,
  body: Routes[Route][0],
  signal?: AbortSignal,
) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(route, { method: 'POST', headers, body: JSON.stringify(body), signal });
  if (response.ok) return response;
  const refusal: Refusal = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  throw Object.assign(new Refused(refusal.error), { status: response.status });
}

export const ask = async <Route extends keyof Routes>(route: Route, body: Routes[Route][0]) =>
  (await (await request(route, body)).json()) as Routes[Route][1];

export const reasonOf = (error: unknown) =>
  error instanceof Refused ? error.message : 'Toolpage did not answer. Check that it is still running.';

/** For what a person set off: a failure is shown to them, and gives `undefined`. */
export async function act<Route extends keyof Routes>(route: Route, body: Routes[Route][0]) {
  const notice = part('notice');
  fill(notice);
  try {
    return await ask(route, body);
  } catch (error) {
    const dismiss = button('Dismiss', () => fill(notice), { class: 'small' });
    fill(notice, h('p', {}, visible(reasonOf(error))), dismiss);
  }
}

async function readLines({ body }: Response, onLine: (line: string) => void) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = '';
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = read.value.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) if (line) onLine(line);
  }
}

/** Follows the updates, and comes back after any break, until the token is refused. */
export async function follow(onUpdate: (update: Update) => void, onBreak: (connection: Connection) => void) {
  while (/^[!-~]+$/.test(token)) {
    try {
      await readLines(await request('/api/events', {}), (line) => onUpdate(JSON.parse(line)));
    } catch (error) {
      if (error instanceof Refused && [401, 403].includes(error.status)) break;
    }
    onBreak('lost');
    await pause(RETRY_MS);
  }
  onBreak('refused');
}
