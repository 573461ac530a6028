// The agent that works by the interface. Its plan was made for the first design, and it reads only snapshots.

import { BrowserUse } from './browser-use.ts';
import { type Agent, cheapest } from './run.ts';

/** Each part of a snapshot whose line has this selector, with the lines that are indented under it. */
function findAll(snapshot: string, selector: string): string[] {
  const lines = snapshot.split('\n');
  const depth = (line: string) => line.search(/\S/);
  const parts = (text: string): string[] => text.split(/(?=[#.[])/);
  return lines.flatMap((line, start) => {
    const own = parts(/^ *(?:\[\d+\] )?(\S*)/.exec(line)?.[1] ?? '');
    if (!parts(selector).every((part) => own.includes(part))) return [];
    const end = lines.findIndex((other, index) => index > start && depth(other) <= depth(line));
    return [lines.slice(start, end < 0 ? undefined : end).join('\n')];
  });
}

const firstControl = (part: string): number => Number(/\[(\d+)\]/.exec(part)?.[1]);

export const domAgent: Agent = async (run) => {
  const { origin, destination, date, passenger } = run.goal;
  const browser = new BrowserUse(run);
  let snapshot = await browser.look('Look at the page');

  /** A missing element may only be late, so it gets a second look. */
  async function locate(selector: string): Promise<[string, ...string[]]> {
    if (findAll(snapshot, selector).length === 0) snapshot = await browser.look(`Look again for ${selector}`);
    const [first, ...others] = findAll(snapshot, selector);
    if (!first) throw new Error(`Stuck: nothing on the page matches ${selector}.`);
    return [first, ...others];
  }

  /** Like any seasoned scraper, it knows what to do about a cookie banner. */
  async function act(title: string, part: string, keys?: string): Promise<void> {
    if (await browser.act(title, firstControl(part), keys)) return;
    const [banner] = await locate('[role=dialog]');
    const accept = findAll(banner, 'button').find((button) => /accept|agree/i.test(button));
    if (accept) await browser.act('Dismiss the cookie banner', firstControl(accept));
    if (!(await browser.act(title, firstControl(part), keys))) throw new Error('Stuck: the page is covered.');
  }

  async function fill(title: string, selector: string, value: string): Promise<void> {
    const [field] = await locate(selector);
    if (!field.includes(`= "${value}"`)) await act(title, field, value);
  }

  await fill('Type the date', 'input[type=date]', date);
  await fill('Type the origin', '#origin', origin);
  await fill('Type the destination', '#destination', destination);
  await act('Click “Search flights”', (await locate('button.primary'))[0]);

  snapshot = await browser.look('Look at the results');
  const rows = await locate('.flight.nonstop');
  const { row, price } = cheapest(rows.map((row) => ({ row, price: Number(/\$(\d+)/.exec(row)?.[1]) })));
  await act(`Click “Select” on the $${price} nonstop`, row);

  snapshot = await browser.look('Look at the form');
  await fill('Type the passenger’s name', '#passenger', passenger);
  await act('Click “Book”', findAll((await locate('form.passenger'))[0], 'button.primary').join());

  snapshot = await browser.look('Look at the confirmation');
  const reference = /Reference (\w+)/.exec((await locate('.pass'))[0])?.[1];
  return { state: 'booked', message: `Booked ${reference} for $${price}, without asking you.` };
};
