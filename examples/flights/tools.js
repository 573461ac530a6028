// Tools return their errors, because WebMCP hides a thrown message from the caller.
import { AIRPORTS } from './airports.js';
import { CURRENCY } from './flights.js';
import { book, openBooking, search } from './store.js';

const CODES = AIRPORTS.map(({ code }) => code).join(', ');

/** @param {import('./flights.js').Flight} flight */
const summary = ({ id, airline, price, via, departure, arrival, duration }) => ({
  id,
  airline: airline.name,
  price,
  currency: CURRENCY,
  stops: via ? 1 : 0,
  via: via?.code,
  departure,
  arrival,
  duration,
});

/** @param {ReturnType<typeof book>} result */
function receipt(result) {
  if (!result.ok) return result;
  const { flight, ...booking } = result.booking;
  const route = { origin: flight.origin.code, destination: flight.destination.code };
  return { ok: true, booking: { ...booking, ...route, flight: summary(flight) } };
}

document.modelContext?.registerTool({
  name: 'search_flights',
  title: 'Search flights',
  description:
    'Find one-way flights between two airports on a date and show them on the page. Returns each ' +
    'flight’s id for book_flight, airline, price, number of stops, local times and duration.',
  inputSchema: {
    type: 'object',
    properties: {
      origin: { type: 'string', description: `IATA code of the departure airport: one of ${CODES}.` },
      destination: { type: 'string', description: `IATA code of the arrival airport: one of ${CODES}.` },
      date: { type: 'string', format: 'date', description: 'Day of departure, as YYYY-MM-DD.' },
    },
    required: ['origin', 'destination', 'date'],
  },
  annotations: { readOnlyHint: true },
  execute(input) {
    const result = search(input);
    return result.ok ? { flights: result.flights.map(summary) } : result;
  },
});

document.modelContext?.registerTool({
  name: 'book_flight',
  title: 'Book a flight',
  description:
    'Book one seat on a flight for one passenger and show the boarding pass. Returns the confirmed ' +
    'booking with its reference, seat, price and times.',
  inputSchema: {
    type: 'object',
    properties: {
      flightId: { type: 'string', description: 'The id of a flight, as returned by search_flights.' },
      passenger: { type: 'string', description: 'Full name of the passenger, as on their passport.' },
    },
    required: ['flightId', 'passenger'],
  },
  annotations: { consequentialHint: true },
  execute: (input) => receipt(book(input)),
});

document.modelContext?.registerTool({
  name: 'get_booking',
  title: 'Get a booking',
  description:
    'Look up a booking made on this page and show its boarding pass. Returns the reference, passenger, ' +
    'seat and flight of the latest booking, or of the one with the given reference.',
  inputSchema: {
    type: 'object',
    properties: {
      reference: {
        type: 'string',
        description: 'Six-character reference from book_flight. Defaults to the latest booking.',
      },
    },
  },
  // The passenger's name is free text that someone else may have typed.
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  execute: (input) => receipt(openBooking(input)),
});
