// Starts an inspector, and speaks to its server as its page does.
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import readline from 'node:readline';
import { Readable } from 'node:stream';
import { terminal } from './terminal.mjs';
import { startWithAddress } from './toolpage.mjs';

/** Runs `toolpage inspect ...args` until the test ends. */
export const startInspector = (t, me, ...args) => startWithAddress(t, me, ['inspect', ...args]);

/** The addresses that a person at a terminal is given. */
export async function runningInspectors(t, me) {
  const { screen } = await terminal(t, me, 'inspect', '--no-open', '--json').ended;
  return JSON.parse(screen).inspectors;
}

export function client(url) {
  const { origin, hash, port } = new URL(url);
  const token = hash.slice(1);
  const send = (route, body = {}, signal) =>
    fetch(`${origin}/api/${route}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
      signal,
    });
  return { origin, port, token, send, ask: async (route, body) => (await send(route, body)).json() };
}

/** A client that follows the updates. `until` waits for something to be true of `state`, and gives it. */
export async function viewer(t, url) {
  const api = client(url);
  const stop = new AbortController();
  t.after(() => stop.abort());
  const state = { pages: [], tools: {}, calls: new Map() };
  const events = new EventEmitter().setMaxListeners(0);
  const body = Readable.fromWeb((await api.send('events', {}, stop.signal)).body);
  const lines = readline.createInterface(body).on('error', () => {});
  lines.on('line', (line) => {
    const { calls = [], tools, ...rest } = JSON.parse(line);
    Object.assign(state, rest);
    Object.assign(state.tools, tools);
    for (const call of calls) state.calls.set(call.id, call);
    events.emit('update');
  });
  async function until(found) {
    while (!found(state)) await once(events, 'update');
    return found(state);
  }
  const call = (id, holds) => until(({ calls }) => calls.has(id) && holds(calls.get(id)) && calls.get(id));
  const ended = (id) => call(id, ({ duration }) => duration !== undefined);
  async function start(tool, input = {}, page = state.pages[0].handle) {
    const text = typeof input === 'string' ? input : JSON.stringify(input);
    const { id, error } = await api.ask('run', { page, tool, input: text });
    assert.ok(id, error);
    return id;
  }
  const run = async (...what) => ended(await start(...what));
  await until(({ session }) => session);
  return { ...api, state, until, call, ended, start, run };
}
