// One call in full, and what can be done with it.
import type { Call } from './api.ts';
import { badge, button, type Child, fill, h } from './dom.ts';
import { exportCalls } from './export.ts';
import { jsonBlock, tryParse } from './json.ts';
import { edit, replay } from './runner.ts';
import { act } from './server.ts';
import { isOpen, state } from './state.ts';
import { clip, counted, duration, textBlock, visible } from './text.ts';

export const CALLERS = { inspector: 'You', agent: 'Agent', chat: 'Chat' };
const TONES = {
  done: 'good',
  failed: 'bad',
  invalid: 'bad',
  denied: '',
  unknown: 'warn',
  running: 'info',
  waiting: 'warn',
};
/** Indenting much more would freeze the page. */
const LONGEST_SHOWN = 2_000_000;
const LONGEST_ERROR = 100_000;

export const outcomeBadge = ({ outcome }: Call) => badge(outcome, `outcome ${TONES[outcome]}`);

/** A string is shown as its text, and indented if that is JSON itself. */
function valueBlock(json: string) {
  const text = json.startsWith('"') && tryParse(json);
  if (typeof text !== 'string' || !text) return jsonBlock(json);
  const isJson = /^\s*[{[]/.test(text) && tryParse(text) !== undefined;
  return isJson ? jsonBlock(text) : textBlock(text);
}

const section = (name: string, aside: Child, ...body: Child[]) =>
  h('div', { 'data-part': name }, h('h3', {}, name, aside && h('span', {}, aside)), ...body);

function valueSection(name: string, json: string, ...remarks: (string | false | undefined)[]) {
  const aside = [
    json.startsWith('"') && 'a string',
    json.length > LONGEST_SHOWN && `the first ${counted(LONGEST_SHOWN, 'character')}`,
    ...remarks,
  ];
  return section(name, aside.filter(Boolean).join(', '), valueBlock(json.slice(0, LONGEST_SHOWN)));
}

const whole = async (call: Call) => (call.cut ? act('/api/call', { id: call.id }) : call);

function story(call: Call) {
  const time = new Date(call.started).toLocaleTimeString();
  const took = call.duration !== undefined && duration(call.duration);
  const approval = call.approvedBy && `approved by ${call.approvedBy}`;
  return [`#${call.id}`, CALLERS[call.by], state.pages.length > 1 && call.page, time, took, approval]
    .filter(Boolean)
    .join(' · ');
}

/** Gives the function that shows a call in `pane`. Its buttons stay, so that focus does. */
export function callDetail(pane: HTMLElement) {
  let shown: Call | undefined;
  const using = (use: (call: Call) => void) => async () => {
    const call = shown && (await whole(shown));
    if (call) use(call);
  };
  const small = (id: string) => ({ id, class: 'small' });
  const again = button('Replay', () => shown && replay(shown), small('replay'));
  const editor = button('Edit', using(edit), small('edit'));
  const cancel = button('Cancel', () => shown && act('/api/cancel', { id: shown.id }), small('cancel-call'));
  const shell = button('As command', () => shown && exportCalls([shown], 'shell'), small('as-command'));
  const title = h('div', { class: 'line' });
  const body = h('div', { class: 'scroller', tabindex: 0, role: 'group', 'aria-label': 'Input and result' });
  const actions = h('div', { class: 'actions' }, again, editor, shell, cancel);
  pane.append(h('header', {}, title, actions), body);

  function draw(call: Call | undefined) {
    if (call?.id !== shown?.id) body.scrollTop = 0;
    shown = call;
    pane.hidden = !call;
    if (!call) return;
    const isPageGone = !state.pages.some(({ handle }) => handle === call.page);
    again.disabled = isPageGone;
    editor.disabled = isPageGone;
    cancel.hidden = !isOpen(call);
    shell.hidden = isOpen(call);
    const showAll = using((full) => full.id === shown?.id && draw(full));
    const logged = (call.console ?? []).map(({ text }) =>
      h('p', { class: 'callout bad mono' }, visible(text)),
    );
    fill(title, h('h2', { class: 'name' }, visible(call.tool)), outcomeBadge(call));
    fill(
      body,
      h('p', { class: 'muted', title: call.url }, story(call)),
      call.cut &&
        h(
          'p',
          { class: 'callout' },
          'Only the start is shown. ',
          button('Show all', showAll, small('show-all')),
        ),
      call.error &&
        section(
          'Error',
          '',
          h('p', { class: `callout ${TONES[call.outcome]}` }, visible(clip(call.error, LONGEST_ERROR))),
        ),
      logged.length > 0 && section('Console', '', ...logged),
      call.value !== undefined && valueSection('Result', call.value, call.untrusted && 'untrusted'),
      ...(call.notes ?? []).map((note) => h('p', { class: 'callout' }, visible(note))),
      valueSection('Input', call.input, call.masked && 'masked'),
    );
  }
  return draw;
}
