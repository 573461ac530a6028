// Queues tasks without timers, which background tabs throttle and tests replace.

const queue: (() => void)[] = [];
let channel: MessageChannel | undefined;

export function later(task: () => void): void {
  // Made on first use, since an open port would keep a server's process alive.
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => queue.shift()?.();
  }
  queue.push(task);
  channel.port2.postMessage(0);
}
