// The caller's side of tools that belong to another origin.

import { INACTIVE, UNLOADED } from '../calls.ts';

import type { Finish } from '../scope.ts';
import { makeTool, type Tool } from '../tool.ts';
import { ask, post, type Request } from './messages.ts';
import { isPermitted } from './policy.ts';
import { foreignWindows, whenRemoved } from './tree.ts';

export interface Catalog {
  /** Tells the document from the next one in the same window. */
  owner: string;
  tools: [id: number, json: string][];
}

function call(view: Window, origin: string, request: Request & { kind: 'call' }, report: Finish): () => void {
  const { port1, port2 } = new MessageChannel();
  const stop = whenRemoved(view, () => finish(UNLOADED));
  const finish: Finish = (...outcome) => {
    stop();
    report(...outcome);
  };
  port1.onmessage = ({ data: [failure, result] }) => finish(failure, `${result}`);
  // A message to a document that has gone is dropped without a word, so first see that it is there.
  ask(view, { kind: 'list' }).then((reply) => {
    if (reply?.origin !== origin || (reply.value as Catalog | undefined)?.owner !== request.owner)
      finish(INACTIVE);
    else post(view, request, origin, [port2]);
  });
  return () => {
    stop();
    port1.postMessage(0);
  };
}

async function toolsIn(view: Window, origins: string[]): Promise<Tool[]> {
  const reply = await ask(view, { kind: 'list' });
  if (!reply || !origins.includes(reply.origin) || !(await isPermitted(view, reply.origin))) return [];
  const { origin } = reply;
  const { owner, tools } = reply.value as Catalog;
  const alive = (): Window | null => (view.closed ? null : view);
  return tools.map(([tool, json]) =>
    makeTool(json, origin, alive, (input, finish) =>
      call(view, origin, { kind: 'call', owner, tool, input }, finish),
    ),
  );
}

export async function gather(origins: string[]): Promise<Tool[]> {
  const views = origins.length ? foreignWindows() : [];
  // One frame's malformed answer must not hide the tools of the others.
  return (await Promise.all(views.map((view) => toolsIn(view, origins).catch(() => []))))
    .flat()
    .filter(({ name }) => typeof name === 'string');
}
