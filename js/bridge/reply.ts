// How a step of a call ended, and the exact JSON text of its value.

import { limits, tellPiece } from './host.ts';
import { isFirefox, stringify } from './natives.ts';

export interface Reply {
  end:
    | 'value' // returned the JSON in `body`
    | 'string' // returned `body` itself
    | 'text' // returned something that the browser turned into the string `body`
    | 'nothing' // finished with no value
    | 'threw'
    | 'severed' // threw after losing a request, which the browser may have cut off to leave the document
    | 'undeliverable' // finished, but its value cannot be sent
    | 'stale' // not run: the definition has changed
    | 'rejected' // not run: the form refused the input
    | 'filled' // the form waits to be submitted; `body` has its values
    | 'void'; // the form that was waiting has changed
  message?: string;
  body?: string;
}

const LONGEST_MESSAGE = 1_000_000;

export function messageOf(error: unknown): string {
  try {
    const own = (error as Error | undefined)?.message;
    if (typeof own === 'string' && own) return own.slice(0, LONGEST_MESSAGE);
    const plain = typeof error === 'object' && error !== null && !(error instanceof Error);
    return (plain ? stringify(error) : String(error)).slice(0, LONGEST_MESSAGE);
  } catch {
    return 'a value that cannot be shown was thrown';
  }
}

export function threw(error: unknown): Reply {
  return { end: 'threw', message: messageOf(error) || 'the tool threw an empty message' };
}

function isTooLarge(text: string): boolean {
  if (text.length > limits.resultBytes) return true;
  // A UTF-16 unit takes at most three bytes, so most texts need no counting.
  return text.length * 3 > limits.resultBytes && new Blob([text]).size > limits.resultBytes;
}

const TOO_LARGE: Reply = {
  end: 'undeliverable',
  message: `it is over the limit of ${limits.resultBytes / 2 ** 20} MiB; ask the tool for less`,
};

function toJson(value: unknown): string | undefined {
  try {
    return stringify(value);
  } catch (error) {
    if (!/bigint/i.test(messageOf(error))) throw error;
    return stringify(value, (_key, item) => (typeof item === 'bigint' ? JSON.rawJSON(`${item}`) : item));
  }
}

export function withBody(end: Reply['end'], body: string): Reply {
  return isTooLarge(body) ? TOO_LARGE : { end, body };
}

export function returned(value: unknown): Reply {
  if (value === undefined || value === null) return { end: 'nothing' };
  if (typeof value === 'string') {
    if (value.length > limits.resultBytes) return TOO_LARGE;
    // JSON takes at most six bytes for a character, so this one is within the limit without being written out.
    if (value.length * 6 + 2 <= limits.resultBytes && value.isWellFormed())
      return { end: 'string', body: value };
  }
  try {
    const body = toJson(value);
    const opaque = body === '{}' && Object.prototype.toString.call(value) !== '[object Object]';
    const lost = body === undefined || opaque || (typeof value === 'number' && body === 'null');
    if (!lost) return withBody('value', body);
    const what = typeof value === 'number' ? value : `the ${(value as object).constructor.name}`;
    const detail = value instanceof Error ? ` (${messageOf(value)})` : '';
    return { end: 'undeliverable', message: `${what}${detail} has no JSON form` };
  } catch (error) {
    return /invalid string length|allocation size overflow/i.test(messageOf(error))
      ? TOO_LARGE
      : { end: 'undeliverable', message: `it has no JSON form: ${messageOf(error)}` };
  }
}

/** `lingers` asks the host to wait for the aftermath, and `pieces` of the body have gone ahead. */
export function encode({ end, message, body }: Reply, lingers = false, pieces = 0): string {
  return `${end}${lingers ? '+' : ''}${pieces ? ` ${pieces}` : ''}\n${body ?? message?.toWellFormed() ?? ''}`;
}

/** Chromium copies a long string several times, each into fresh memory. For short ones it uses the same again. */
const PIECE_CHARS = 32_000;

/** Like `encode`, but sends most of a long body ahead. Only CDP promises that it then arrives first. */
export function deliver(id: number, reply: Reply, lingers: boolean): string {
  const { body } = reply;
  if (isFirefox || body === undefined) return encode(reply, lingers);
  let [start, pieces] = [0, 0];
  for (; body.length - start > PIECE_CHARS; pieces++) {
    const splitsPair = (body.charCodeAt(start + PIECE_CHARS) & 0xfc00) === 0xdc00;
    const end = start + PIECE_CHARS - Number(splitsPair);
    tellPiece(id, body.slice(start, end));
    start = end;
  }
  return encode({ end: reply.end, body: body.slice(start) }, lingers, pieces);
}
