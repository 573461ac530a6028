// A bare MCP client over stdio that keeps count of what a model would have to read.
import { Rpc } from './rpc.mjs';

export const textOf = (result) => (result.content ?? []).map((part) => part.text ?? '').join('\n');
const sizeOf = (value) => Buffer.byteLength(JSON.stringify(value));

export const HELLO = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'toolpage-bench', version: '1' },
};

export class Mcp extends Rpc {
  tools = [];
  definitionBytes = 0; // each distinct tool definition, counted once
  textBytes = 0; // text content of tools/call results
  listChanges = 0;
  #seen = new Set();

  constructor(child) {
    super(child.stdin, child.stdout, '\n', { jsonrpc: '2.0' });
    this.child = child;
    this.on('notifications/tools/list_changed', () => this.listChanges++);
  }

  async initialize() {
    await this.request('initialize', HELLO);
    this.send({ method: 'notifications/initialized' });
  }

  async listTools() {
    const tools = [];
    let cursor;
    do {
      const page = await this.request('tools/list', cursor ? { cursor } : {});
      tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
    for (const tool of tools) {
      if (!this.#seen.has(tool.name)) this.definitionBytes += sizeOf(tool);
      this.#seen.add(tool.name);
    }
    this.tools = tools;
    return tools;
  }

  async callTool(name, args = {}) {
    const result = await this.request('tools/call', { name, arguments: args });
    this.textBytes += Buffer.byteLength(textOf(result));
    return result;
  }
}
