// The dialog that gives calls as a `toolpage test` suite or as shell commands.
import type { Call } from './api.ts';
import { fill, h, part } from './dom.ts';
import { ask, reasonOf } from './server.ts';
import { counted, visible } from './text.ts';

type Format = 'suite' | 'shell';
const FILES = { suite: 'suite.json', shell: 'calls.sh' };
/** A text box is slow with more. Copy and Download still give all of it. */
const LONGEST_SHOWN = 100_000;

const format = () => part<HTMLSelectElement>('export-format');
let ids: number[] = [];
let text = '';
let latest = 0;

function show(exported: { text: string; notes: string[] }) {
  text = exported.text;
  const notes = [...exported.notes];
  if (text.length > LONGEST_SHOWN) notes.push('Only the start is shown. Copy and Download give all of it.');
  part<HTMLTextAreaElement>('export-text').value = text.slice(0, LONGEST_SHOWN);
  fill(part('export-notes'), ...notes.map((note) => h('li', {}, visible(note))));
  fill(part('export-status'));
}

async function load() {
  const mine = ++latest;
  show({ text: '', notes: [] });
  const failure = (error: unknown) => ({ text: '', notes: [reasonOf(error)] });
  const exported = await ask('/api/export', { ids, format: format().value as Format }).catch(failure);
  if (mine === latest) show(exported);
}

export function exportCalls(calls: Call[], as: Format) {
  ids = calls.map(({ id }) => id);
  format().value = as;
  part('export-title').textContent = `Export ${counted(ids.length, 'call')}`;
  part<HTMLDialogElement>('exported').showModal();
  load();
}

export function startExport() {
  format().onchange = load;
  part('export-close').onclick = () => part<HTMLDialogElement>('exported').close();
  part('export-copy').onclick = async () => {
    const said = await navigator.clipboard.writeText(text).then(
      () => 'Copied',
      () => 'The browser would not copy. Use Download.',
    );
    fill(part('export-status'), said);
  };
  part('export-save').onclick = () => {
    const href = URL.createObjectURL(new Blob([text]));
    h('a', { href, download: FILES[format().value as Format] }).click();
    URL.revokeObjectURL(href);
  };
}
