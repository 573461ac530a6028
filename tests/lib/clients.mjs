// The official MCP clients of both protocol eras, over stdio or HTTP.
import * as modern from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernStdio } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { patient } from './scenes.mjs';
import { BINARY, outcomeOf, startServer, textOf } from './toolpage.mjs';

export const SESSIONS = '2025-11-25';
export const SESSIONLESS = '2026-07-28';
export const ERAS = [SESSIONS, SESSIONLESS];
export const ACCEPT = { action: 'accept', content: { approve: true } };

const INFO = { name: 'tests', version: '1' };
const PATIENCE = { timeout: 300_000 };

export const callOf = (result) => result._meta['toolpage/call'];
export const handleOf = (result) => /^\[toolpage\] (@\w+) /.exec(textOf(result))?.[1];
/** The outcome and the first block, which is the page's part if it has one. */
export const gist = (result) => [outcomeOf(result), result.content[0].text];

/** With `elicit`, the client can ask its user: that is `person.answer`, and `person.asked` has the questions. */
async function connect(t, era, transport, { elicit = false } = {}) {
  const isModern = era === SESSIONLESS;
  const capabilities = elicit ? { elicitation: { form: {} } } : {};
  const client = isModern
    ? new modern.Client(INFO, { capabilities, versionNegotiation: { mode: { pin: era } } })
    : new Client(INFO, { capabilities });
  const person = { asked: [], answer: () => ACCEPT };
  if (elicit)
    client.setRequestHandler(isModern ? 'elicitation/create' : ElicitRequestSchema, ({ params }) => {
      person.asked.push(params);
      return person.answer(params);
    });
  t.after(() => client.close());
  await client.connect(transport, PATIENCE);
  const send = (params, options) =>
    client.callTool(params, ...(isModern ? [] : [undefined]), { ...PATIENCE, ...options });
  const use = (name, input = {}, options = {}) => send({ name, arguments: input }, options);
  return { client, transport, person, send, use };
}

export function overStdio(t, me, era, args, options) {
  const Transport = era === SESSIONLESS ? ModernStdio : StdioClientTransport;
  const server = { command: BINARY, args: ['mcp', ...patient(...args)], env: me.env, cwd: me.dir };
  return connect(t, era, new Transport(server), options);
}

/** Starts `toolpage mcp --http` on a free port. */
export async function httpServer(t, me, ...args) {
  const command = ['mcp', '--http', '0', ...patient(...args)];
  const { child, ended, banner } = await startServer(t, me, command, { on: 'stderr', ready: /Bearer \S+\n/ });
  const url = new URL(/http:\S+/.exec(banner)[0]);
  const token = me.env.TOOLPAGE_TOKEN ?? /Bearer (\S+)/.exec(banner)[1];
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  function client(t, era, options) {
    const Transport =
      era === SESSIONLESS ? modern.StreamableHTTPClientTransport : StreamableHTTPClientTransport;
    return connect(t, era, new Transport(url, { requestInit }), options);
  }
  return { child, ended, banner, url, token, client };
}
