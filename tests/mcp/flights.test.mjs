import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { PATIENT } from '../lib/stage.mjs';
import { outcomeOf, ROOT, textOf, user } from '../lib/toolpage.mjs';

test('an agent finds a flight, and its booking waits for a person', async (t) => {
  const { client, use, call } = await user(t).mcp([path.join(ROOT, 'examples/flights'), ...PATIENT]);
  const { tools } = await client.listTools();
  const required = (name) => tools.find((tool) => tool.name === name).inputSchema.required;
  assert.deepEqual(required('search_flights'), ['origin', 'destination', 'date']);
  assert.deepEqual(required('book_flight'), ['flightId', 'passenger']);

  const query = { origin: 'BOG', destination: 'MAD', date: '2027-03-15' };
  const { flights } = JSON.parse(textOf(await use('search_flights', query)));
  assert.deepEqual(JSON.parse(textOf(await call('search_flights', query))), { flights });

  const booking = await use('book_flight', { flightId: flights[0].id, passenger: 'Ana Muñoz' });
  assert.equal(outcomeOf(booking), 'pending');
  assert.match(textOf(booking), /toolpage approve.*Ana Muñoz/s);

  const lookup = await use('get_booking');
  assert.equal(outcomeOf(lookup), 'done');
  assert.match(textOf(lookup), /<(untrusted-\w+)>\n.*no bookings yet.*\n<\/\1>/);
});
