// The list of the current page's tools, and the findings that are about the page as a whole.
import type { Finding, Tool, Toolset } from './api.ts';
import { emptyState, fill, h, part, whenChanged } from './dom.ts';
import { findingList, findingsBadge } from './findings.ts';
import { change, currentPage, currentTool, currentToolset, onChange, state } from './state.ts';
import { clip, counted, matcher, number, share, visible } from './text.ts';
import { hintBadges, hintsOf } from './tool-about.ts';
import { windowedList } from './windowed-list.ts';

interface Entry {
  tool: Tool;
  findings: Finding[];
}

const drawRow = ({ tool, findings }: Entry) => [
  h('div', { class: 'line' }, h('span', { class: 'name' }, visible(tool.name)), findingsBadge(findings)),
  h(
    'div',
    { class: 'line muted' },
    h('span', { class: 'cut' }, visible(clip(tool.description, 100))),
    h('span', { class: 'figure' }, `${number(tool.cost)} chars`),
  ),
  h('div', { class: 'line badges' }, ...hintBadges(tool)),
];

const wordsOf = ({ tool, findings }: Entry) =>
  [tool.name, tool.title, tool.description, tool.kind, tool.frame, ...hintsOf(tool).map(([hint]) => hint)]
    .concat(findings.flatMap(({ severity, rule }) => [severity, rule]))
    .join(' ');

function whyEmpty(toolset: Toolset | undefined) {
  if (!currentPage()) return emptyState('No page is open', 'Its tools appear here when one is opened.');
  if (!toolset) return emptyState('Loading', 'Waiting for the page.');
  if (toolset.tools.length) return emptyState('No tool matches', 'Try a name, a hint, a kind or a rule.');
  return emptyState('This page has no tools', 'They appear here as soon as it registers them.');
}

export function startToolList() {
  const filter = part<HTMLInputElement>('tool-filter');
  const list = windowedList<Entry>(part('tools'), {
    key: ({ tool }) => tool.name,
    draw: drawRow,
    choose: ({ tool }) => change({ chosenTool: tool.name }),
    open: () =>
      part('tool')
        .querySelector<HTMLElement>('[role=tabpanel]:not([hidden]) :is(input, select, textarea), #run')
        ?.focus(),
  });
  const [toolsChanged, viewChanged] = [whenChanged(), whenChanged()];
  let entries: Entry[] = [];
  filter.oninput = () => {
    list.toTop();
    change();
  };

  function take(toolset: Toolset | undefined) {
    const byTool = Map.groupBy(toolset?.findings ?? [], ({ tool }) => tool);
    entries = (toolset?.tools ?? []).map((tool) => ({ tool, findings: byTool.get(tool.name) ?? [] }));
    const general = byTool.get(null) ?? [];
    part('page-findings').hidden = !general.length;
    fill(
      part('page-findings'),
      h('summary', {}, 'About the page ', findingsBadge(general)),
      findingList(general),
    );
  }

  onChange(() => {
    const toolset = currentToolset();
    toolsChanged([toolset], () => take(toolset));
    viewChanged([toolset, state.pages, filter.value, currentTool()], () => {
      const matches = matcher(filter.value);
      const shown = entries.filter((entry) => matches(() => wordsOf(entry)));
      const cost = shown.reduce((sum, { tool }) => sum + tool.cost, 0);
      part('tool-count').textContent = share(shown.length, entries.length);
      part('tool-cost').textContent = cost ? counted(cost, 'character') : '';
      part('tools').hidden = !shown.length;
      fill(part('no-tools'), !shown.length && whyEmpty(toolset));
      list.show(shown, state.chosenTool);
    });
  });
}
