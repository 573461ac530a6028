// Questions and answers between origins. The browser vouches for a message's source and origin; nothing else is trusted.

import { introduced, PROTOCOL } from './tree.ts';

export type Request =
  | { kind: 'policy'; index: number; count: number; origin: string }
  | { kind: 'list' }
  | { kind: 'change' }
  | { kind: 'call'; owner: string; tool: number; input: string };

type Message = (Request | { kind: 'reply'; value: unknown }) & { id?: string };

export interface Reply {
  value: unknown;
  origin: string;
}

/** How long to wait for a window that has never spoken, and for one that has. */
const STRANGER_MS = 1000;
const ACQUAINTANCE_MS = 5000;

const patience = new WeakMap<Window, number>();
const waiting = new Map<string | undefined, (source: Window, reply: Reply) => void>();

export function post(
  view: Window,
  message: Message,
  targetOrigin: string,
  transfer: MessagePort[] = [],
): void {
  view.postMessage({ [PROTOCOL]: message }, targetOrigin, transfer);
}

/** Any origin may read a question. Resolves with nothing if the window stays silent. */
export function ask(view: Window, request: Request): Promise<Reply | undefined> {
  return new Promise((resolve) => {
    const id = crypto.randomUUID();
    const finish = (reply?: Reply): void => {
      waiting.delete(id);
      clearTimeout(timer);
      resolve(reply);
    };
    const timer = setTimeout(() => {
      // It costs no second wait, until it speaks.
      patience.set(view, 0);
      finish();
    }, patience.get(view) ?? STRANGER_MS);
    waiting.set(id, (source, reply) => source === view && finish(reply));
    post(view, { ...request, id }, '*');
  });
}

type Responder = (request: Request, source: Window, event: MessageEvent) => Promise<unknown>;

export async function receive(event: MessageEvent, respond: Responder): Promise<void> {
  const message: Message | undefined = event.data?.[PROTOCOL];
  if (!message) return;
  event.stopImmediatePropagation();
  const source = event.source as Window | null;
  const { origin } = event;
  // Popups and openers are outside the frame tree.
  if (!source || source.top !== top) return;
  introduced.add(source);
  patience.set(source, ACQUAINTANCE_MS);
  const { id } = message;
  if (message.kind === 'reply') return waiting.get(id)?.(source, { value: message.value, origin });
  const value = await respond(message, source, event).catch(() => undefined);
  if (id) post(source, { kind: 'reply', id, value }, origin === 'null' ? '*' : origin);
}
