// A live copy of the app, scaled to fit its panel, and the pointer that is drawn over it.

import { find, stamp } from './elements.ts';

/** The widths that the app is laid out at: a small laptop's, or a phone's in a narrow panel. */
const WIDE = 860;
const NARROW = 400;
const NARROW_PANEL = 480;

export class Screen {
  readonly #glass: HTMLElement;
  readonly #title: string;

  constructor(box: HTMLElement, title: string) {
    this.#glass = find(box, '.glass');
    this.#title = title;
    new ResizeObserver(() => {
      const width = box.clientWidth < NARROW_PANEL ? NARROW : WIDE;
      const scale = box.clientWidth / width;
      this.#glass.style.cssText = `width:${width}px;height:${box.clientHeight / scale}px;scale:${scale}`;
    }).observe(box);
  }

  get document(): Document {
    return find<HTMLIFrameElement>(this.#glass, 'iframe').contentDocument as Document;
  }

  /** Starts the app afresh, with an empty store. It is a new frame, so that Back has nothing to undo. */
  async load(isRedesigned: boolean): Promise<void> {
    const frame = document.createElement('iframe');
    frame.title = this.#title;
    frame.src = isRedesigned ? 'flights/?redesign' : 'flights/';
    const loaded = new Promise((resolve) => frame.addEventListener('load', resolve, { once: true }));
    this.#glass.replaceChildren(frame, stamp('pointer'));
    await loaded;
    keepScrollingInside(frame.contentWindow as typeof window);
    frame.classList.add('loaded');
  }

  point(x: number, y: number): void {
    find(this.#glass, '.pointer').style.cssText = `translate:${x}px ${y}px;opacity:1`;
  }
}

/** `scrollIntoView` also scrolls the pages around a frame, so the two copies would tug at the person's. */
function keepScrollingInside(view: typeof window): void {
  const MARGIN = 16;
  view.Element.prototype.scrollIntoView = function (this: Element) {
    const { top, bottom } = this.getBoundingClientRect();
    const showsUnscrolled = view.scrollY + bottom <= view.innerHeight;
    view.scrollTo(0, showsUnscrolled ? 0 : view.scrollY + top - MARGIN);
  };
}
