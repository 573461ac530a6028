// Runs a data tool in the page: feeds the engine the files that it asks for. Its other end is `toolpage-wasm`.
import type { Entry } from './manifest.ts';

interface Module {
  /** Calls an export, which receives the `parts`, and returns its reply. */
  call(name: string, ...parts: (string | Uint8Array)[]): string;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const stemmers = new Map<string, Module>();
const engines = new Map<string, Module>();

/** Every file is a zlib stream, so that no host has to know its type or compress it. */
async function load(url: string, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url, { signal });
  if (!response.ok || !response.body) throw new Error(`${url} answered HTTP ${response.status}.`);
  const inflated = new Response(response.body.pipeThrough(new DecompressionStream('deflate')));
  return new Uint8Array(await inflated.arrayBuffer());
}

async function instantiate(code: Uint8Array<ArrayBuffer>): Promise<Module> {
  let queue: Uint8Array[] = [];
  let answer = '';
  const memory = (): Uint8Array => new Uint8Array((exports.memory as WebAssembly.Memory).buffer);
  const read = (start: number, length: number): string =>
    decoder.decode(memory().subarray(start, start + length));
  const page = {
    receive: (start: number): void => memory().set(queue.shift() ?? [], start),
    reply(start: number, length: number): void {
      answer = read(start, length);
    },
    transform(nameStart: number, nameLength: number, start: number, length: number): number {
      const [name, text] = [read(nameStart, nameLength), read(start, length)];
      const result = encoder.encode(stemmers.get(name)?.call('stem', text) ?? text.normalize(name));
      queue = [result];
      return result.length;
    },
  };
  const { exports } = (await WebAssembly.instantiate(code, { page })).instance;
  return {
    call(name, ...parts) {
      queue = parts.map((part) => (typeof part === 'string' ? encoder.encode(part) : part));
      (exports[name] as (...lengths: number[]) => void)(...queue.map((part) => part.length));
      return answer;
    },
  };
}

export default async function run(
  root: string,
  engineFile: string,
  tool: Entry,
  input: object,
  signal?: AbortSignal,
): Promise<unknown> {
  const engine = engines.get(engineFile) ?? (await instantiate(await load(root + engineFile, signal)));
  engines.set(engineFile, engine);
  const { origin, pathname } = new URL(root);
  const request = JSON.stringify({
    tool,
    input,
    language: document.documentElement.lang,
    origin,
    root: pathname,
  });
  const supply = async (name: string): Promise<void> => {
    const content = await load(root + name, signal);
    if (name.startsWith('toolpage/stemmer-')) stemmers.set(name, await instantiate(content));
    engine.call('add_file', name, content);
  };
  for (;;) {
    const answer = engine.call('run', request);
    const text = answer.slice(1);
    if (answer[0] === 'v') return JSON.parse(text);
    // A browser drops the message of an error that is thrown, and a model needs it.
    if (answer[0] === 'e') return { isError: true, content: [{ type: 'text', text }] };
    await Promise.all(text.split('\n').map(supply));
  }
}
