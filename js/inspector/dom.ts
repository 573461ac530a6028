// The only way that this page makes elements. A string is always a text node, never markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

const present = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value as EventListener);
    else if (name.startsWith('aria-') && value !== undefined) element.setAttribute(name, String(value));
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? '' : `${value}`);
  }
  element.append(...present(children));
  return element;
}

export const fill = (parent: Element, ...children: Child[]) => parent.replaceChildren(...present(children));

/** An element of index.html. */
export const part = <Kind extends HTMLElement = HTMLElement>(id: string) =>
  document.getElementById(id) as Kind;

let ids = 0;
export const freshId = () => `n${++ids}`;

export const button = (label: string, onclick: () => void, attributes: Attributes = {}) =>
  h('button', { type: 'button', onclick, ...attributes }, label);

export const badge = (label: string, tone = '') => h('span', { class: `badge ${tone}` }, label);

export const emptyState = (title: string, ...advice: Child[]) =>
  h('div', { class: 'empty' }, h('strong', {}, title), h('p', {}, ...advice));

/** A definition list of the facts that have a value. */
export const facts = (entries: Record<string, Child>) =>
  h(
    'dl',
    { class: 'facts' },
    ...Object.entries(entries).flatMap(([name, value]) =>
      value ? [h('dt', {}, name), h('dd', {}, value)] : [],
    ),
  );

/** Wraps `draw` so that it runs only when what it shows has changed, which keeps focus and selection. */
export function whenChanged() {
  let last: unknown[] | undefined;
  return (shown: unknown[], draw: () => void) => {
    if (last?.length === shown.length && last.every((value, index) => value === shown[index])) return;
    last = shown;
    draw();
  };
}

/** Makes a `tablist` work. Each tab names its panel in `aria-controls`. */
export function tabs(list: HTMLElement, onShow: (tab: HTMLElement) => void = () => {}) {
  const all = [...list.querySelectorAll<HTMLElement>('[role=tab]')];
  function show(chosen: HTMLElement) {
    for (const tab of all) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      part(tab.getAttribute('aria-controls') ?? '').hidden = tab !== chosen;
    }
    onShow(chosen);
  }
  all.forEach((tab, index) => {
    tab.addEventListener('click', () => show(tab));
    tab.addEventListener('keydown', ({ key }) => {
      const step = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
      const next = all.at((index + step) % all.length);
      if (!step || !next) return;
      show(next);
      next.focus();
    });
  });
  return show;
}
