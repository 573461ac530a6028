// All that the page knows. Views draw from it, at most once a frame however fast it changes.
import type { Call, Chat, Page, Session, Toolset, Update } from './api.ts';
import type { Connection } from './server.ts';

export const state = {
  connection: 'connecting' as Connection,
  session: undefined as Session | undefined,
  pages: [] as Page[],
  toolsets: new Map<string, Toolset>(),
  calls: new Map<number, Call>(),
  /** Counts the changes to `calls`. */
  revision: 0,
  /** The calls that wait for a person, in the order that they came to. */
  waiting: new Map<number, Call>(),
  chat: { busy: false, entries: [] } as Chat,
  chosenPage: undefined as string | undefined,
  chosenTool: undefined as string | undefined,
  /** Until one is chosen, the timeline shows the latest. */
  chosenCall: undefined as number | undefined,
};

const views: (() => void)[] = [];
let isDue = false;

export const onChange = (draw: () => void) => views.push(draw);

export function change(members: Partial<typeof state> = {}) {
  Object.assign(state, members);
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    for (const draw of views) draw();
  });
}

export const isOpen = ({ outcome }: Call) => outcome === 'running' || outcome === 'waiting';

export const currentPage = () =>
  state.pages.find(({ handle }) => handle === state.chosenPage) ?? state.pages[0];

export const currentToolset = () => state.toolsets.get(currentPage()?.handle ?? '');

/** A chosen tool that has gone is not replaced, or Run would suddenly mean another. */
export function currentTool() {
  const tools = currentToolset()?.tools ?? [];
  state.chosenTool ??= tools[0]?.name;
  return tools.find(({ name }) => name === state.chosenTool);
}

export function apply({ session, pages, tools = {}, calls = [], oldest, chat }: Update) {
  if (session) {
    for (const known of [state.toolsets, state.calls, state.waiting]) known.clear();
    Object.assign(state, { session, pages: [], chat: { busy: false, entries: [] } });
  }
  for (const [handle, toolset] of Object.entries(tools)) state.toolsets.set(handle, toolset);
  if (pages) {
    const handles = new Set(pages.map(({ handle }) => handle));
    for (const handle of state.toolsets.keys()) if (!handles.has(handle)) state.toolsets.delete(handle);
    if (!handles.has(state.chosenPage ?? '')) change({ chosenPage: pages[0]?.handle, chosenTool: undefined });
  }
  for (const call of calls) {
    state.calls.set(call.id, call);
    if (call.outcome === 'waiting') state.waiting.set(call.id, call);
    else state.waiting.delete(call.id);
  }
  if (oldest)
    for (const call of state.calls.values())
      if (call.id < oldest && !isOpen(call)) state.calls.delete(call.id);
  if (session || calls.length || oldest) state.revision++;
  change({ connection: 'live', pages: pages ?? state.pages, chat: chat ?? state.chat });
}
