// The agent that works by the page's tools. It never looks at the page.

import { type Agent, cheapest } from './run.ts';

const STEP_MS = 1300;

interface Flight {
  id: string;
  airline: string;
  price: number;
  stops: number;
  departure: string;
}

interface Schema {
  properties: Record<string, { type: string; format?: string; description: string }>;
  required?: string[];
}

/** A tool as a model reads it. Like a snapshot, this keeps the content and drops the markup. */
function signature({ name, description, inputSchema, annotations }: ListedTool): string {
  const { properties, required = [] } = inputSchema as Schema;
  const hints = Object.entries(annotations ?? {}).flatMap(([hint, isSet]) => (isSet ? [hint] : []));
  const parameters = Object.entries(properties).map(
    ([key, { type, format, description }]) =>
      ` ${key}${required.includes(key) ? '' : '?'}: ${format ?? type}. ${description}`,
  );
  return [`${name} (${hints.join(', ')})`, ` ${description}`, ...parameters].join('\n');
}

export const toolAgent: Agent = async ({ goal, screen, record, pause, ask }) => {
  const { origin, destination, date, passenger } = goal;
  const { modelContext, defaultView } = screen.document;
  if (!modelContext)
    throw new Error('This page has no WebMCP. Open it at the address that the command printed.');

  // A browser also lists the tools of the other agent's copy.
  const tools = (await modelContext.getTools()).filter(
    (tool) => (tool.source ?? tool.window) === defaultView,
  );
  record({ title: 'List the tools', sent: 'getTools', received: tools.map(signature).join('\n') });

  /** Gives nothing if the person denies the call. The page's own hint decides whether they are asked. */
  const call = async <T>(name: string, input: object, summary: string): Promise<T | undefined> => {
    await pause(STEP_MS);
    const tool = tools.find((tool) => tool.name === name);
    if (!tool) throw new Error(`Stuck: the page has no tool named ${name}.`);
    if (tool.annotations?.consequentialHint && !(await ask(`${tool.title}?`, summary))) return undefined;
    const received = (await modelContext.executeTool(tool, input)) ?? '';
    record({ title: `Call ${name}`, sent: `${name} ${JSON.stringify(input)}`, received });
    const result = JSON.parse(received);
    if (result.ok === false) throw new Error(result.error);
    return result;
  };

  const found = await call<{ flights: Flight[] }>('search_flights', { origin, destination, date }, date);
  const { id, airline, price, departure } = cheapest(found?.flights.filter(({ stops }) => stops === 0) ?? []);
  const summary = `${airline}, nonstop at ${departure.slice(-5)}, $${price}, for ${passenger}`;
  const booked = await call<{ booking: { reference: string } }>(
    'book_flight',
    { flightId: id, passenger },
    summary,
  );
  if (!booked) return { state: 'denied', message: 'You denied it, so nothing was booked.' };
  return {
    state: 'booked',
    message: `Booked ${booked.booking.reference} for $${price}, with your approval.`,
  };
};
