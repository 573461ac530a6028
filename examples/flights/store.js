// The interface and the tools both act through this module, so they cannot disagree.
import { AIRPORTS, findAirport } from './airports.js';
import { findFlight, isDate, schedule } from './flights.js';
import { seeded } from './random.js';

/**
 * @typedef {import('./flights.js').Flight} Flight
 * @typedef {{ reference: string, passenger: string, seat: string, flight: Flight }} Booking
 * @typedef {{ ok: false, error: string }} Failure
 * @typedef {{ step: 'results', flights: Flight[] }
 *   | { step: 'passenger', flight: Flight }
 *   | { step: 'booked', booking: Booking }} View
 */

export const MAX_NAME = 80;
const SEATS = 180;
// Leaves out 0, 1, I and O, which are easy to misread.
const ALPHABET = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';

/** @type {Booking[]} */
const bookings = [];
/** @type {((view: View) => void)[]} */
const listeners = [];

/** @param {(view: View) => void} listener */
export function subscribe(listener) {
  listeners.push(listener);
}

/** @param {View} view */
function show(view) {
  for (const listener of listeners) listener(view);
}

/** @type {(error: string) => Failure} */
const fail = (error) => ({ ok: false, error });

/**
 * Browsers don't check a tool's input against its schema, so any value can arrive here.
 * @param {unknown} value
 */
const text = (value) => (typeof value === 'string' ? value.normalize().trim().replace(/\s+/g, ' ') : '');

/**
 * @param {Record<string, unknown>} query
 * @returns {{ ok: true, flights: Flight[] } | Failure}
 */
export function search(query) {
  const origin = findAirport(text(query.origin));
  const destination = findAirport(text(query.destination));
  const date = text(query.date);
  if (!origin || !destination) {
    const known = AIRPORTS.map(({ code, city }) => `${code} (${city})`).join(', ');
    return fail(`Unknown ${origin ? 'destination' : 'origin'} airport. Use one of these codes: ${known}.`);
  }
  if (origin === destination) return fail('Choose a destination that differs from the origin.');
  if (!isDate(date)) return fail('Use a real calendar date in the form YYYY-MM-DD, such as 2027-03-14.');

  const flights = schedule(origin, destination, date);
  show({ step: 'results', flights });
  return { ok: true, flights };
}

/** @param {Flight} flight */
export function select(flight) {
  show({ step: 'passenger', flight });
}

/**
 * @param {Record<string, unknown>} request
 * @returns {{ ok: true, booking: Booking } | Failure}
 */
export function book(request) {
  const flight = findFlight(text(request.flightId));
  const passenger = text(request.passenger);
  if (!flight) return fail('Unknown flight id. Search for flights and use an id from the results.');
  if (!passenger) return fail('Enter the passenger’s full name.');
  if (passenger.length > MAX_NAME) return fail(`Shorten the passenger’s name to ${MAX_NAME} characters.`);

  const aboard = bookings.filter((booking) => booking.flight.id === flight.id);
  const existing = aboard.find((booking) => booking.passenger.toLowerCase() === passenger.toLowerCase());
  if (existing) return fail(`This passenger is already booked on this flight, as ${existing.reference}.`);
  if (aboard.length === SEATS) return fail('This flight is full. Choose another one.');

  const place = (seeded(flight.id)(SEATS) + aboard.length) % SEATS;
  const seat = `${1 + Math.floor(place / 6)}${'ABCDEF'[place % 6]}`;
  const booking = { reference: newReference(flight.id + passenger), passenger, seat, flight };
  bookings.push(booking);
  show({ step: 'booked', booking });
  return { ok: true, booking };
}

/**
 * Shows the booking with this reference, or the latest one.
 * @param {Record<string, unknown>} query
 * @returns {{ ok: true, booking: Booking } | Failure}
 */
export function openBooking({ reference }) {
  if (bookings.length === 0) return fail('There are no bookings yet. Book a flight first.');
  const booking = reference ? findBooking(text(reference).toUpperCase()) : bookings.at(-1);
  if (!booking) return fail('No booking has that reference. Leave it out to get the latest booking.');
  show({ step: 'booked', booking });
  return { ok: true, booking };
}

/** @param {string} reference */
const findBooking = (reference) => bookings.find((booking) => booking.reference === reference);

/** @param {string} seed */
function newReference(seed) {
  const draw = seeded(seed);
  for (;;) {
    const reference = Array.from({ length: 6 }, () => ALPHABET[draw(ALPHABET.length)]).join('');
    if (!findBooking(reference)) return reference;
  }
}
