import { AIRPORTS, distance, findAirport } from './airports.js';
import { seeded } from './random.js';

/** @typedef {import('./airports.js').Airport} Airport */

/**
 * @typedef {object} Flight
 * @property {string} id
 * @property {string} number
 * @property {{ code: string, name: string }} airline
 * @property {Airport} origin
 * @property {Airport} destination
 * @property {Airport | undefined} via
 * @property {string} date
 * @property {string} departure Local time at the origin, as YYYY-MM-DDTHH:MM.
 * @property {string} arrival Local time at the destination.
 * @property {string} duration
 * @property {number} price
 */

export const CURRENCY = 'USD';

const AIRLINES = [
  { code: 'AL', name: 'Altavela' },
  { code: 'CQ', name: 'Cirroquet' },
  { code: 'NV', name: 'Norvento Air' },
  { code: 'SL', name: 'Solquera' },
];

// Fares are percentages of the route's base, spaced so that every stop undercuts every nonstop.
const SLOTS = [
  { hour: 6, nonstop: false, fare: 78 },
  { hour: 8, nonstop: true, fare: 110 },
  { hour: 11, nonstop: false, fare: 68 },
  { hour: 14, nonstop: true, fare: 100 },
  { hour: 17, nonstop: false, fare: 74 },
  { hour: 20, nonstop: true, fare: 104 },
];

/** @param {string} date */
export function isDate(date) {
  // Date rolls 30 February over into March, so compare the round trip.
  return /^\d{4}-\d\d-\d\d$/.test(date) && new Date(date).toJSON()?.slice(0, 10) === date;
}

/** @type {(date: string, minutes: number) => string} */
const timeOn = (date, minutes) =>
  new Date(Date.parse(date) + minutes * 60_000).toISOString().replace(':00.000Z', '');

/** @type {(a: Airport, b: Airport) => number} */
const minutesBetween = (a, b) => 35 + 5 * Math.round(distance(a, b) / 73);

/**
 * The day's flights in order of departure. The result depends on the arguments alone.
 * @param {Airport} origin
 * @param {Airport} destination
 * @param {string} date
 * @returns {Flight[]}
 */
export function schedule(origin, destination, date) {
  const key = `${origin.code}-${destination.code}-${date}`;
  const draw = seeded(key);
  const base = 70 + distance(origin, destination) * 0.075 + draw(60);
  const firstAirline = draw(AIRLINES.length);
  /** @param {Airport} via */
  const minutesVia = (via) => minutesBetween(origin, via) + minutesBetween(via, destination);
  const hubs = AIRPORTS.filter((airport) => airport !== origin && airport !== destination);
  hubs.sort((a, b) => minutesVia(a) - minutesVia(b));

  return SLOTS.map(({ hour, nonstop, fare }, index) => {
    const airline = AIRLINES[(firstAirline + index) % AIRLINES.length];
    const number = `${airline.code}${100 * (index + 1) + draw(100)}`;
    const via = nonstop ? undefined : hubs[draw(2)];
    const minutes =
      5 * draw(4) + (via ? minutesVia(via) + 70 + 5 * draw(24) : minutesBetween(origin, destination));
    const start = 60 * hour + 5 * draw(20);
    return {
      id: `${number}-${key}`,
      number,
      airline,
      origin,
      destination,
      via,
      date,
      departure: timeOn(date, start),
      arrival: timeOn(date, start + minutes + 60 * (destination.utc - origin.utc)),
      duration: `${Math.floor(minutes / 60)}h ${String(minutes % 60).padStart(2, '0')}m`,
      // The index rules out ties, so “the cheapest” always names one flight.
      price: SLOTS.length * Math.floor((base * (fare + draw(12))) / 100 / SLOTS.length) + index,
    };
  });
}

/**
 * Rebuilds a flight from its id, so that booking needs no earlier search.
 * @param {string} id
 */
export function findFlight(id) {
  const [, from = '', to = '', date = ''] = /^\w+-(\w{3})-(\w{3})-(.+)$/.exec(id) ?? [];
  const origin = findAirport(from);
  const destination = findAirport(to);
  if (!origin || !destination || origin === destination || !isDate(date)) return undefined;
  return schedule(origin, destination, date).find((flight) => flight.id === id.toUpperCase());
}
