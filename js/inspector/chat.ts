// The conversation with a model that tries the page's tools.
import type { ChatEntry } from './api.ts';
import { outcomeBadge } from './call-detail.ts';
import { emptyState, fill, h, part, tabs, whenChanged } from './dom.ts';
import { act } from './server.ts';
import { change, currentPage, onChange, state } from './state.ts';
import { visible } from './text.ts';

const SPEAKERS = { user: 'You: ', model: 'Model: ', error: 'Error: ' };
const NEAR_THE_END = 40;

function whyEmpty() {
  const { model, command } = state.session ?? {};
  if (model)
    return emptyState(
      'Try the tools in plain language',
      h('code', {}, model),
      ' sees this page’s tools and calls them for you.',
    );
  const start = command === 'mcp' ? 'mcp --inspect' : 'inspect PAGE';
  const example = h('code', {}, `toolpage ${start} --model PROVIDER:NAME`);
  return emptyState('No model is configured', 'To chat, run ', example, '.');
}

export function startChat() {
  const log = part('chat-log');
  const text = part<HTMLInputElement>('chat-text');
  const showTab = tabs(part('activity-tabs'));
  const chatChanged = whenChanged();
  /** What each child of the log shows. Only those that differ are drawn again, or a screen reader would repeat them. */
  const drawn: string[] = [];

  function drawEntry(entry: ChatEntry) {
    if (entry.kind !== 'call') {
      return h(
        'p',
        { class: `said ${entry.kind}` },
        h('span', { class: 'unseen' }, SPEAKERS[entry.kind]),
        visible(entry.text),
      );
    }
    const call = state.calls.get(entry.id);
    function onclick() {
      change({ chosenCall: call?.id });
      showTab(part('timeline-tab'));
      part('calls').focus();
    }
    const name = h('span', { class: 'name' }, visible(call?.tool ?? `Call ${entry.id}`));
    return h('button', { type: 'button', class: 'called', onclick }, name, call && outcomeBadge(call));
  }

  function draw() {
    const { busy, entries } = state.chat;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END;
    while (log.children.length > entries.length) log.lastElementChild?.remove();
    for (const [index, entry] of entries.entries()) {
      const shows = JSON.stringify([entry, entry.kind === 'call' && state.calls.get(entry.id)?.outcome]);
      const old = log.children[index];
      if (!old) log.append(drawEntry(entry));
      else if (drawn[index] !== shows) old.replaceWith(drawEntry(entry));
      drawn[index] = shows;
    }
    log.hidden = !entries.length;
    log.classList.toggle('busy', busy);
    if (isAtEnd) log.scrollTop = log.scrollHeight;
    fill(part('no-chat'), !entries.length && whyEmpty());
    part('chat-form').hidden = !state.session?.model;
    if (document.activeElement === part(busy ? 'chat-send' : 'chat-stop')) text.focus();
    part('chat-send').hidden = busy;
    part('chat-stop').hidden = !busy;
  }

  part('chat-form').onsubmit = async (event) => {
    event.preventDefault();
    const [page, typed] = [currentPage()?.handle, text.value];
    if (!page || !typed.trim() || state.chat.busy) return;
    text.value = '';
    if (!(await act('/api/chat/send', { page, text: typed }))) text.value ||= typed;
  };
  part('chat-stop').onclick = () => act('/api/chat/stop', {});
  part('chat-clear').onclick = () => act('/api/chat/clear', {});
  onChange(() => chatChanged([state.chat, state.session, state.revision], draw));
}
