// A listbox that makes elements only for the rows in view, so that its cost does not grow with its length.
import { type Child, fill, h } from './dom.ts';

const SPARE_ROWS = 4;

interface Options<Item> {
  key(item: Item): string;
  draw(item: Item): Child[];
  choose(item: Item): void;
  /** Enter on the chosen row. */
  open(): void;
}

/** The row's height comes from the list's `--row`, in pixels. Items are replaced, never changed in place. */
export function windowedList<Item>(list: HTMLElement, { key, draw, choose, open }: Options<Item>) {
  const canvas = list.appendChild(h('div', { class: 'canvas', role: 'presentation' }));
  const height = Number.parseFloat(getComputedStyle(list).getPropertyValue('--row'));
  let rows = new Map<string, { item?: Item; element: HTMLElement }>();
  let items: Item[] = [];
  let chosen = -1;

  function place(index: number, item: Item, kept: typeof rows) {
    const row = rows.get(key(item)) ?? { element: h('div', { role: 'option', class: 'row' }) };
    const { element } = row;
    if (row.item !== item) fill(element, ...draw(item));
    row.item = item;
    element.id = `${list.id}-${index}`;
    element.ariaSelected = String(index === chosen);
    element.ariaPosInSet = String(index + 1);
    element.ariaSetSize = String(items.length);
    element.style.top = `${index * height}px`;
    element.onclick = () => choose(item);
    kept.set(key(item), row);
    return element;
  }

  function render() {
    const first = Math.max(0, Math.floor(list.scrollTop / height) - SPARE_ROWS);
    const end = Math.min(items.length, first + Math.ceil(list.clientHeight / height) + 2 * SPARE_ROWS);
    const indexes = Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
    // A screen reader's place is the chosen row, so that one exists even out of view.
    if (chosen >= 0 && chosen < first) indexes.unshift(chosen);
    else if (chosen >= Math.max(first, end)) indexes.push(chosen);
    const kept: typeof rows = new Map();
    const elements = indexes.map((index) => place(index, items[index] as Item, kept));
    for (const [name, { element }] of rows) if (!kept.has(name)) element.remove();
    // Rows that stay are not moved: that would lose a click that is under way.
    for (const [index, element] of elements.entries()) {
      if (canvas.children[index] !== element) canvas.insertBefore(element, canvas.children[index] ?? null);
    }
    rows = kept;
    if (chosen < 0) list.removeAttribute('aria-activedescendant');
    else list.setAttribute('aria-activedescendant', `${list.id}-${chosen}`);
  }

  function reveal(index: number) {
    const top = index * height;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + height - list.clientHeight));
  }

  list.addEventListener('keydown', (event) => {
    const page = Math.max(1, Math.floor(list.clientHeight / height) - 1);
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key as keyof typeof steps];
    if (!items.length || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (!step) return open();
    chosen = Math.max(0, Math.min(items.length - 1, chosen + step));
    reveal(chosen);
    choose(items[chosen] as Item);
  });
  list.addEventListener('scroll', render);
  new ResizeObserver(render).observe(list);

  return {
    show(next: Item[], chosenKey: string | undefined) {
      // Someone who has scrolled keeps their place when rows arrive above it.
      const at = Math.floor(list.scrollTop / height);
      const anchor = list.scrollTop > 0 && items[at] && key(items[at]);
      const now = anchor ? next.findIndex((item) => key(item) === anchor) : -1;
      items = next;
      chosen = items.findIndex((item) => key(item) === chosenKey);
      canvas.style.height = `${items.length * height}px`;
      if (now >= 0 && now !== at) list.scrollTop += (now - at) * height;
      render();
    },
    toTop: () => list.scrollTo(0, 0),
  };
}
