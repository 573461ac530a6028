import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { eventually, processesOf } from '../lib/processes.mjs';
import { PATIENT } from '../lib/stage.mjs';
import { BINARY, ROOT, user } from '../lib/toolpage.mjs';

const FLIGHTS = path.join(ROOT, 'examples/flights');
const ROUTE = ['origin=BOG', 'destination=MAD'];

test('one command prints flights', async (t) => {
  const args = ['call', FLIGHTS, 'search_flights', ...ROUTE, 'date=2027-03-15', ...PATIENT];
  const { code, stdout, stderr } = await user(t).run(...args);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  const { flights } = JSON.parse(stdout);
  assert.ok(flights.length > 0);
  for (const { id, price, stops } of flights)
    assert.deepEqual([typeof id, typeof price, typeof stops], ['string', 'number', 'number']);
});

test('a flight is found, booked and looked up on a handle', async (t) => {
  const tab = await user(t).open(FLIGHTS, ...PATIENT);
  const hints = ({ name, annotations }) => [name, Object.keys(annotations).filter((key) => annotations[key])];
  assert.deepEqual(Object.fromEntries(tab.tools.map(hints)), {
    search_flights: ['readOnlyHint'],
    book_flight: ['consequentialHint'],
    get_booking: ['readOnlyHint', 'untrustedContentHint'],
  });

  const search = async (date) => (await tab.call('search_flights', ...ROUTE, `date=${date}`)).value;
  for (const date of ['1999-12-31', '2096-02-29']) assert.ok((await search(date)).flights.length > 0, date);
  assert.equal((await search('2027-02-30')).ok, false);
  const [flight] = (await search('2027-03-15')).flights;

  const book = (id) => tab.call('book_flight', `flightId=${id}`, 'passenger=Ana Muñoz', '--yes');
  const refused = await book('none');
  assert.deepEqual(
    [refused.outcome, refused.value.ok, typeof refused.value.error],
    ['done', false, 'string'],
  );
  const { booking } = (await book(flight.id)).value;
  assert.deepEqual([booking.passenger, booking.flight], ['Ana Muñoz', flight]);
  assert.deepEqual((await tab.call('get_booking')).value.booking, booking);
});

test('the library example does the same job, and leaves nothing running', async (t) => {
  const me = user(t);
  const example = path.join(path.dirname(BINARY), 'examples/flights');
  const { stdout } = await promisify(execFile)(example, [FLIGHTS], { cwd: me.dir, env: me.env });
  assert.match(stdout, /^search_flights\(origin/m);
  assert.ok(JSON.parse(stdout.slice(stdout.indexOf('\n{'))).flights.length > 0);
  await eventually(() => processesOf(me).length === 0);
});
