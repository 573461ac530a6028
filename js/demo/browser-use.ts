// All that the DOM agent can do: look, click and type. Only text goes in and out.

import type { Run } from './run.ts';
import { selectorOf, takeSnapshot } from './snapshot.ts';

const LOOK_MS = 900;
const MOVE_MS = 650;
const KEY_MS = 55;

export class BrowserUse {
  readonly #run: Run;
  #controls: Element[] = [];

  constructor(run: Run) {
    this.#run = run;
  }

  async look(title: string): Promise<string> {
    const { text, controls } = takeSnapshot(this.#run.screen.document);
    this.#controls = controls;
    this.#run.record({ title, sent: 'snapshot', received: text });
    await this.#run.pause(LOOK_MS);
    return text;
  }

  /** Clicks a control of the last snapshot, and types any `keys` there. False if something else took the click. */
  async act(title: string, number: number, keys?: string): Promise<boolean> {
    const control = this.#controls[number] as Element;
    const hit = await this.#clickAt(control);
    const isSetback = !control.contains(hit);
    if (keys && !isSetback) await this.#type(control as HTMLInputElement, keys);
    this.#run.record({
      title: isSetback ? `${title}: click intercepted` : title,
      sent: keys ? `type [${number}] "${keys}"` : `click [${number}]`,
      received: isSetback ? `${selectorOf(hit)} intercepted the click` : '',
      isSetback,
    });
    await this.#run.pause(isSetback ? 2 * LOOK_MS : MOVE_MS / 2);
    return !isSetback;
  }

  /** As with a real pointer, the click goes to whatever is on top. */
  async #clickAt(control: Element): Promise<Element> {
    const page = control.ownerDocument;
    const centre = () => {
      const { top, bottom } = control.getBoundingClientRect();
      if (top < 0 || bottom > page.documentElement.clientHeight) control.scrollIntoView();
      const { x, y, width, height } = control.getBoundingClientRect();
      return [x + width / 2, y + height / 2] as const;
    };
    this.#run.screen.point(...centre());
    await this.#run.pause(MOVE_MS);
    const [clientX, clientY] = centre();
    const hit = page.elementFromPoint(clientX, clientY) ?? page.documentElement;
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
      hit.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, clientX, clientY }));
    }
    return hit;
  }

  /** A script's key events type nothing, so this makes each edit too. Focus stays with the person. */
  async #type(field: HTMLInputElement, keys: string): Promise<void> {
    let typed = '';
    for (const key of keys) {
      field.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
      typed += key;
      field.value = typed;
      field.dispatchEvent(new InputEvent('input', { data: key, bubbles: true }));
      field.dispatchEvent(new KeyboardEvent('keyup', { key, bubbles: true }));
      await this.#run.pause(KEY_MS);
    }
    field.dispatchEvent(new Event('change', { bubbles: true }));
  }
}
