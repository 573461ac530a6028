// What surrounds the panes: the connection's state, the page switcher and the address bar.
import { emptyState, fill, h, part, whenChanged } from './dom.ts';
import { act } from './server.ts';
import { change, currentPage, onChange, state } from './state.ts';
import { clip } from './text.ts';

const CONNECTION = {
  connecting: 'Connecting',
  live: 'Live',
  lost: 'Disconnected. Is Toolpage still running?',
  refused: 'Not connected',
};

function drawConnection() {
  const { connection, session } = state;
  const isWatching = connection === 'live' && session?.command === 'mcp';
  const isBlocked = connection === 'refused' || !session;
  document.body.dataset.connection = connection;
  part('connection').textContent = isWatching ? 'Live, watching an agent' : CONNECTION[connection];
  part('main').hidden = isBlocked;
  part('blocked').hidden = !isBlocked;
  fill(
    part('blocked'),
    connection === 'refused' &&
      emptyState(
        'This address has no valid token',
        'Open the whole address that Toolpage printed, with the part after the #. Each run has a new one.',
      ),
    connection === 'lost' &&
      emptyState('Toolpage is not answering', 'Start it again, and open the address it prints.'),
  );
}

export function startChrome() {
  const switcher = part<HTMLSelectElement>('pages');
  const address = part<HTMLInputElement>('address');
  const [connectionChanged, pagesChanged, pageChanged] = [whenChanged(), whenChanged(), whenChanged()];

  async function navigate(url?: string) {
    const page = currentPage();
    part('navigation').ariaBusy = 'true';
    if (page) await act('/api/navigate', { page: page.handle, url });
    else if (state.session?.command === 'inspect') await act('/api/reopen', {});
    part('navigation').ariaBusy = 'false';
  }
  part('reload').onclick = () => navigate();
  part('navigation').onsubmit = (event) => {
    event.preventDefault();
    navigate(address.value.trim() || undefined);
  };
  switcher.onchange = () => change({ chosenPage: switcher.value, chosenTool: undefined });

  onChange(() => {
    const page = currentPage();
    connectionChanged([state.connection, state.session], drawConnection);
    pagesChanged([state.pages, page], () => {
      fill(
        switcher,
        ...state.pages.map(({ handle, url }) =>
          h('option', { value: handle }, `${handle}  ${clip(url, 80)}`),
        ),
      );
      switcher.hidden = state.pages.length < 2;
      switcher.value = page?.handle ?? '';
    });
    pageChanged([page?.handle, page?.url, page?.runtime, state.session], () => {
      address.value = page?.url ?? '';
      address.readOnly = !page || page.runtime === 'static';
      part('reload').hidden = page ? address.readOnly : state.session?.command !== 'inspect';
      part('runtime').hidden = !page;
      part('runtime').textContent = page?.runtime ?? '';
    });
  });
}
