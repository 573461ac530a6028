// Holding back WebSocket messages, which the browser cannot do as it does for requests.

import { attempt, intercept } from '../bridge/natives.ts';

/** Whether a message to `url` is held back. */
type Holds = (url: string) => boolean;
type Opened = Promise<{ writable: WritableStream }>;

const HOLDS = Symbol.for('toolpage.holdsSockets');

function holdStreams(holds: Holds): void {
  const prototype = Reflect.get(globalThis, 'WebSocketStream')?.prototype;
  const open = prototype && Object.getOwnPropertyDescriptor(prototype, 'opened')?.get;
  if (!open) return;
  const guarded = new WeakMap<object, Opened>();
  const guard = async (socket: { url: string }): Opened => {
    const opened = await (open.call(socket) as Opened);
    const writer = opened.writable.getWriter();
    const writable = new WritableStream({
      write: (message) => (holds(socket.url) ? undefined : writer.write(message)),
      close: () => writer.close(),
      abort: (reason) => writer.abort(reason),
    });
    return { ...opened, writable };
  };
  Object.defineProperty(prototype, 'opened', {
    get() {
      if (!guarded.has(this)) guarded.set(this, guard(this));
      return guarded.get(this);
    },
  });
}

export function holdSockets(holdsHere: Holds): void {
  // A frame or window that a tool opens has not been told of the probe, so it asks the one that made it.
  const maker = window.parent === window ? window.opener : window.parent;
  const holds: Holds = (url) => holdsHere(url) || attempt(() => maker[HOLDS](url)) === true;
  Object.defineProperty(window, HOLDS, { value: holds, configurable: true });
  intercept(WebSocket.prototype, 'send', (proceed, socket) => (holds(socket.url) ? undefined : proceed()));
  holdStreams(holds);
}
