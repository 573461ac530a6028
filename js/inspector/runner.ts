// Trying the chosen tool: what was typed for it, the host's verdict on that, Run and Cancel.
import type { Call } from './api.ts';
import { reviewButton } from './approvals.ts';
import { outcomeBadge } from './call-detail.ts';
import { fill, h, part, whenChanged } from './dom.ts';
import { editor } from './editor.ts';
import { indent, tryParse } from './json.ts';
import { act, ask, reasonOf } from './server.ts';
import { change, currentPage, currentTool, isOpen, onChange, state } from './state.ts';
import { duration } from './text.ts';
import { showVerdict } from './verdict.ts';

/** By page and tool. Both outlive the tool, which may come back. */
const drafts = new Map<string, string>();
const lastRuns = new Map<string, number>();
/** Counts the drafts that were put in from outside the editor. */
let handedIn = 0;
/** The tool whose input is in the editor. */
let loaded = { page: '', tool: '' };

const keyOf = (page: string, tool: string) => `${page} ${tool}`;
const loadedKey = () => keyOf(loaded.page, loaded.tool);
const lastRun = () => state.calls.get(lastRuns.get(loadedKey()) ?? 0);

function follow({ page, tool }: { page: string; tool: string }, started?: { id: number }) {
  if (!started) return;
  lastRuns.set(keyOf(page, tool), started.id);
  change({ chosenCall: started.id });
}

export const replay = async (call: Call) => follow(call, await act('/api/replay', { id: call.id }));

const withoutMasks = (input: string) =>
  JSON.stringify(tryParse(input) ?? {}, (_key, value) =>
    typeof value === 'string' && value.includes('***') ? undefined : value,
  );

/** Puts a past call's input in its tool's form. Passwords are left to be typed again. */
export function edit({ page, tool, input, masked }: Call) {
  drafts.set(keyOf(page, tool), indent(masked ? withoutMasks(input) : input));
  handedIn++;
  change({ chosenPage: page, chosenTool: tool });
  requestAnimationFrame(() => part('run').focus());
}

function drawLastRun(call: Call | undefined) {
  const cancel = part('cancel');
  if (document.activeElement === cancel && !(call && isOpen(call))) part('run').focus();
  cancel.hidden = !call || !isOpen(call);
  fill(
    part('last-run'),
    call && outcomeBadge(call),
    call?.outcome === 'waiting' && reviewButton(),
    call?.duration !== undefined && h('span', { class: 'muted' }, duration(call.duration)),
  );
}

export function startRunner() {
  const form = part<HTMLFormElement>('tool');
  const input = editor(() => {
    drafts.set(loadedKey(), input.read().text);
    validate();
  });
  const [toolChanged, schemaChanged, runChanged] = [whenChanged(), whenChanged(), whenChanged()];
  let isValidating = false;
  let isVerdictStale = false;

  const request = () => ({ ...loaded, input: input.read().text.trim() || '{}' });

  async function verdict() {
    if (!currentTool()) return 'This tool is no longer on the page. What you typed is kept.';
    return input.read().problem ?? ask('/api/validate', request()).then(({ problem }) => problem, reasonOf);
  }

  /** One request at a time, and only the verdict on the latest text is shown. */
  async function validate() {
    isVerdictStale = true;
    if (isValidating) return;
    isValidating = true;
    let problem: string | null | undefined;
    while (isVerdictStale) {
      isVerdictStale = false;
      problem = await verdict();
    }
    isValidating = false;
    showVerdict(problem, !currentTool()?.schemaProblem);
  }

  // Input that the schema refuses is still sent: the timeline then shows what an agent would be told.
  form.onsubmit = async (event) => {
    event.preventDefault();
    const body = request();
    if (currentTool() && !input.read().problem) follow(body, await act('/api/run', body));
  };
  form.onkeydown = (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  part('cancel').onclick = () => act('/api/cancel', { id: lastRun()?.id ?? 0 });

  onChange(() => {
    const [page, tool] = [currentPage()?.handle ?? '', currentTool()];
    toolChanged([tool, handedIn, state.connection], () => {
      if (tool) {
        loaded = { page, tool: tool.name };
        schemaChanged([loadedKey(), JSON.stringify(tool.inputSchema), handedIn], () =>
          input.load(tool.inputSchema, drafts.get(loadedKey())),
        );
      }
      part('run').ariaDisabled = String(!tool);
      validate();
    });
    // Pages often take a tool away for a moment. Its form stays, and with it the focus.
    form.hidden = loadedKey() !== keyOf(page, state.chosenTool ?? '') || !page;
    part('no-tool').hidden = !form.hidden;
    runChanged([lastRun()], () => drawLastRun(lastRun()));
  });
}
