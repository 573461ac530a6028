// One agent's panel: its copy of the app, its steps and what they cost, and its question to the person.

import { find, stamp } from './elements.ts';
import type { Agent, Ending, Goal, Step } from './run.ts';
import { Screen } from './screen.ts';

type State = Ending['state'] | 'loading' | 'ready' | 'running' | 'asking';

const isHurried = (): boolean =>
  new URLSearchParams(location.search).has('fast') || matchMedia('(prefers-reduced-motion: reduce)').matches;

const cost = ({ sent, received }: Step): number => sent.length + received.length;

export class Panel {
  readonly screen: Screen;
  readonly runButton: HTMLElement;
  readonly #root: HTMLElement;
  readonly #agent: Agent;
  #steps: Step[] = [];
  #current = new AbortController();

  constructor(root: HTMLElement, agent: Agent) {
    const name = find(root, 'h2').textContent;
    find(root, '.who').after(stamp('panel'));
    this.#root = root;
    this.#agent = agent;
    this.screen = new Screen(find(root, '.screen'), `The ${name}’s copy of the flights app`);
    this.runButton = find(root, '.run');
    this.runButton.ariaLabel = `Run the ${name}`;
  }

  /** Calls off any run, and starts the app afresh. */
  async reset(isRedesigned: boolean): Promise<void> {
    this.#current.abort();
    this.#current = new AbortController();
    const { signal } = this.#current;
    this.#steps = [];
    this.#root.querySelector('.approval')?.remove();
    find(this.#root, '.log').replaceChildren();
    this.#showCounts();
    this.#show('loading', 'Loading the app…');
    await this.screen.load(isRedesigned);
    if (!signal.aborted) this.#show('ready', isRedesigned ? 'Ready, on the redesign.' : 'Ready.');
  }

  async run(goal: Goal, isRedesigned: boolean): Promise<void> {
    const ready = this.reset(isRedesigned);
    const { signal } = this.#current;
    await ready;
    if (signal.aborted) return;
    this.#show('running', 'Working…');
    const { state, message } = await this.#agent({
      goal,
      screen: this.screen,
      record: (step) => {
        signal.throwIfAborted();
        this.#record(step);
      },
      pause: async (milliseconds) => {
        if (!isHurried()) await new Promise((resolve) => setTimeout(resolve, milliseconds));
        signal.throwIfAborted();
      },
      ask: (question, details) => this.#ask(question, details),
    }).catch(({ message }: Error): Ending => ({ state: 'failed', message }));
    if (!signal.aborted) this.#show(state, message);
  }

  #show(state: State, message: string): void {
    this.#root.dataset.state = state;
    find(this.#root, '.status').textContent = message;
  }

  #showCounts(): void {
    const characters = this.#steps.reduce((sum, step) => sum + cost(step), 0);
    find(this.#root, '.steps').textContent = String(this.#steps.length);
    find(this.#root, '.characters').textContent = characters.toLocaleString('en');
  }

  #record(step: Step): void {
    this.#steps.push(step);
    this.#showCounts();
    const row = find(stamp('step'), 'li');
    row.classList.toggle('setback', step.isSetback === true);
    find(row, '.title').textContent = step.title;
    find(row, '.cost').textContent = cost(step).toLocaleString('en');
    find(row, '.sent').textContent = step.sent;
    find(row, '.received').textContent = step.received;
    find(this.#root, '.log').append(row);
  }

  async #ask(question: string, details: string): Promise<boolean> {
    const card = find(stamp('approval'), '.approval');
    find(card, 'strong').textContent = question;
    find(card, 'span').textContent = details;
    this.#show('asking', 'Waiting for you to approve or deny.');
    find(this.#root, '.log').after(card);
    // Not a button, so that a key meant for something else decides nothing. Where the panels are stacked,
    // someone who is watching the other is left in peace.
    card.focus({ preventScroll: this.#root.getBoundingClientRect().top > innerHeight });
    const isApproved = await new Promise<boolean>((resolve) => {
      find(card, '.approve').addEventListener('click', () => resolve(true));
      find(card, '.deny').addEventListener('click', () => resolve(false));
    });
    card.remove();
    this.runButton.focus({ preventScroll: true });
    this.#show('running', 'Working…');
    return isApproved;
  }
}
