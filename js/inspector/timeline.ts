// The list of every call, newest first.
import type { Call } from './api.ts';
import { CALLERS, callDetail, outcomeBadge } from './call-detail.ts';
import { emptyState, fill, h, part, whenChanged } from './dom.ts';
import { exportCalls } from './export.ts';
import { compact } from './json.ts';
import { change, isOpen, onChange, state } from './state.ts';
import { clip, duration, matcher, share, visible } from './text.ts';
import { windowedList } from './windowed-list.ts';

const drawRow = (call: Call) => [
  h(
    'div',
    { class: 'line' },
    h('span', { class: 'name' }, visible(call.tool)),
    Boolean(call.console?.length) && h('span', { class: 'badge bad' }, 'console'),
    outcomeBadge(call),
  ),
  h(
    'div',
    { class: 'line muted' },
    h('span', { class: 'cut' }, `${CALLERS[call.by]} · `, visible(compact(clip(call.input, 200)))),
    call.duration !== undefined && h('span', { class: 'figure' }, duration(call.duration)),
  ),
];

const wordsOf = (call: Call) =>
  [call.tool, call.outcome, call.by, call.page, call.input, call.value, call.error]
    .concat((call.console ?? []).map(({ text }) => `console ${text}`))
    .join(' ');

function whyEmpty() {
  if (state.calls.size) return emptyState('No call matches', 'Try a tool, an outcome, a caller or a value.');
  const isWatching = state.session?.command === 'mcp';
  return emptyState(
    'No calls yet',
    isWatching ? 'The agent’s calls appear here, and yours.' : 'Run a tool to see it here.',
  );
}

export function startTimeline() {
  const filter = part<HTMLInputElement>('call-filter');
  const detail = part('call');
  const list = windowedList<Call>(part('calls'), {
    key: ({ id }) => String(id),
    draw: drawRow,
    choose: ({ id }) => change({ chosenCall: id }),
    open: () => detail.querySelector('button')?.focus(),
  });
  const [callsChanged, viewChanged, callChanged] = [whenChanged(), whenChanged(), whenChanged()];
  const drawDetail = callDetail(detail);
  let shown: Call[] = [];
  let chosen: Call | undefined;
  /** Whether each call passes the filter, so that a new call costs one test and not ten thousand. */
  let verdicts = new WeakMap<Call, boolean>();

  filter.oninput = () => {
    verdicts = new WeakMap();
    list.toTop();
    change({ chosenCall: undefined });
  };
  part('export').onclick = () => exportCalls(shown.filter((call) => !isOpen(call)).reverse(), 'suite');
  // The detail stops following new calls once someone reaches for it, so that Replay means what they read.
  for (const type of ['pointerdown', 'pointermove', 'focusin']) {
    detail.addEventListener(type, () => change({ chosenCall: state.chosenCall ?? chosen?.id }));
  }

  function sift() {
    const matches = matcher(filter.value);
    shown = [...state.calls.values()].sort((a, b) => b.id - a.id);
    if (filter.value) {
      for (const call of shown)
        if (!verdicts.has(call))
          verdicts.set(
            call,
            matches(() => wordsOf(call)),
          );
      shown = shown.filter((call) => verdicts.get(call));
    }
    part('call-count').textContent = share(shown.length, state.calls.size);
    part('calls').hidden = !shown.length;
    part<HTMLButtonElement>('export').disabled = shown.every(isOpen);
    fill(part('no-calls'), !shown.length && whyEmpty());
  }

  onChange(() => {
    callsChanged([state.revision, filter.value], sift);
    chosen = state.calls.get(state.chosenCall ?? 0) ?? shown[0];
    viewChanged([shown, chosen], () => list.show(shown, String(chosen?.id)));
    callChanged([chosen, state.pages], () => drawDetail(chosen));
  });
}
