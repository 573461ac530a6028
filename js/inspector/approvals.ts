// The question that has waited longest. One is shown at a time, with its buttons always in the same place.
import type { Call, Question } from './api.ts';
import { button, type Child, facts, fill, h, part, whenChanged } from './dom.ts';
import { jsonBlock } from './json.ts';
import { act } from './server.ts';
import { onChange, state } from './state.ts';
import { counted, textBlock, visible } from './text.ts';

/** A new question takes no answer for this long, so that a click meant for something else is not one. */
const GUARD_MS = 600;
const TITLES = {
  run: 'Run this tool?',
  submit: 'Submit this form?',
  confirm: 'Confirm what the page asks?',
  prompt: 'Answer what the page asks?',
};
const ASKERS = { inspector: 'You, in the inspector', agent: 'The agent', chat: 'The chat’s model' };

/** Leads to the question, never to a button. */
export const reviewButton = () => button('Review', () => part('approval').focus(), { class: 'small' });

const exactly = (text: string) => h('code', {}, visible(text, true));

function particulars({ asks }: Question): Child[] {
  if (asks.kind === 'run') return [];
  if (asks.kind === 'submit') {
    // Names may repeat, so this is not built as an object.
    const members = asks.fields.map(([name, value]) => `${JSON.stringify(name)}:${JSON.stringify(value)}`);
    return [h('h3', {}, 'The form’s fields'), jsonBlock(`{${members}}`, true)];
  }
  return [
    h('h3', {}, 'The page says'),
    textBlock(asks.message, true),
    asks.kind === 'prompt' && h('input', { id: 'reply', 'aria-label': 'Your answer', value: asks.default }),
  ];
}

function drawQuestion(call: Call, question: Question) {
  part('approval-title').textContent = TITLES[question.asks.kind];
  fill(
    part('approval-body'),
    facts({ Tool: exactly(call.tool), Origin: exactly(question.origin), Caller: ASKERS[call.by] }),
    ...particulars(question),
    h('h3', {}, 'Arguments', h('span', {}, counted(question.input.length, 'character'))),
    jsonBlock(question.input, true),
  );
  part('approval-body').scrollTop = 0;
}

export function startApprovals() {
  const card = part('approval');
  const buttons = [part('approve'), part('deny')];
  const questionChanged = whenChanged();
  let shown: Call | undefined;
  let guard: number | undefined;
  let cameFrom: HTMLElement | undefined;

  function setReady(isReady: boolean) {
    clearTimeout(guard);
    for (const each of buttons) each.ariaDisabled = String(!isReady);
  }
  function hold() {
    setReady(false);
    guard = setTimeout(setReady, GUARD_MS, true);
  }

  async function answer(approve: boolean) {
    if (!shown?.question || part('approve').ariaDisabled === 'true') return;
    setReady(false);
    const text = approve ? card.querySelector('input')?.value : undefined;
    if (!(await act('/api/answer', { id: shown.id, number: shown.question.number, approve, text }))) hold();
  }
  part('approve').onclick = () => answer(true);
  part('deny').onclick = () => answer(false);
  card.addEventListener('focusin', ({ relatedTarget }) => {
    if (relatedTarget instanceof HTMLElement && !card.contains(relatedTarget)) cameFrom = relatedTarget;
  });

  onChange(() => {
    shown = state.connection === 'live' ? state.waiting.values().next().value : undefined;
    part('approval-count').textContent =
      state.waiting.size > 1 ? `${state.waiting.size - 1} more waiting` : '';
    questionChanged([shown?.id, shown?.question?.number], () => {
      const hadFocus = card.contains(document.activeElement);
      card.hidden = !shown;
      document.body.classList.toggle('asking', Boolean(shown));
      fill(part('announcer'), shown && `${shown.tool} waits for your approval.`);
      // A key that answered one question must not find the same button under it for the next.
      const back = cameFrom?.isConnected ? cameFrom : part('run');
      if (hadFocus) (shown ? card : back).focus({ preventScroll: true });
      if (!shown?.question) return;
      drawQuestion(shown, shown.question);
      hold();
    });
  });
}
