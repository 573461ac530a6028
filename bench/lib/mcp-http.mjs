// A bare MCP client over streamable HTTP, with a session and one connection that it keeps.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { HELLO } from './mcp.mjs';

export class McpOverHttp {
  #agent = new http.Agent({ keepAlive: true });
  #lastId = 0;

  constructor(url, token) {
    this.url = url;
    this.headers = {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    };
  }

  async #post(message) {
    const request = http.request(this.url, { method: 'POST', headers: this.headers, agent: this.#agent });
    const [response] = await once(request.end(JSON.stringify({ jsonrpc: '2.0', ...message })), 'response');
    this.headers['mcp-session-id'] ??= response.headers['mcp-session-id'];
    return text(response);
  }

  async #request(method, params) {
    const body = await this.#post({ id: ++this.#lastId, method, params });
    // The answer is the last event of the stream.
    const { result, error } = JSON.parse(
      body
        .split('\n')
        .findLast((line) => line.startsWith('data:'))
        .slice(5),
    );
    if (error) throw new Error(error.message);
    return result;
  }

  async initialize() {
    this.headers['mcp-protocol-version'] = (await this.#request('initialize', HELLO)).protocolVersion;
    await this.#post({ method: 'notifications/initialized' });
  }

  callTool(name, args) {
    return this.#request('tools/call', { name, arguments: args });
  }
}
