// What an agent is given, and what it gives back.

import type { Screen } from './screen.ts';

export interface Goal {
  origin: string;
  destination: string;
  date: string;
  passenger: string;
}

/** One exchange with the page. Its cost is the length of `sent` and `received`. */
export interface Step {
  title: string;
  sent: string;
  received: string;
  isSetback?: boolean;
}

export interface Ending {
  state: 'booked' | 'denied' | 'failed';
  message: string;
}

export interface Run {
  goal: Goal;
  screen: Screen;
  record(step: Step): void;
  /** Lets a person keep up. Throws once the run has been called off. */
  pause(milliseconds: number): Promise<void>;
  /** Whether the person approves. */
  ask(question: string, details: string): Promise<boolean>;
}

export type Agent = (run: Run) => Promise<Ending>;

export function cheapest<T extends { price: number }>(offers: T[]): T {
  const [offer] = offers.toSorted((a, b) => a.price - b.price);
  if (!offer) throw new Error('There is no nonstop flight.');
  return offer;
}
