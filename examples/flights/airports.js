/**
 * @typedef {object} Airport
 * @property {string} code
 * @property {string} city
 * @property {number} lat
 * @property {number} lon
 * @property {number} utc Hours ahead of UTC, fixed so that schedules don't depend on time zone data.
 */

/** @type {Airport[]} */
export const AIRPORTS = [
  { code: 'BOG', city: 'Bogotá', lat: 4.7, lon: -74.1, utc: -5 },
  { code: 'LIS', city: 'Lisbon', lat: 38.8, lon: -9.1, utc: 0 },
  { code: 'LHR', city: 'London', lat: 51.5, lon: -0.5, utc: 0 },
  { code: 'MAD', city: 'Madrid', lat: 40.5, lon: -3.6, utc: 1 },
  { code: 'MEX', city: 'Mexico City', lat: 19.4, lon: -99.1, utc: -6 },
  { code: 'MIA', city: 'Miami', lat: 25.8, lon: -80.3, utc: -5 },
  { code: 'JFK', city: 'New York', lat: 40.6, lon: -73.8, utc: -5 },
  { code: 'CDG', city: 'Paris', lat: 49.0, lon: 2.5, utc: 1 },
  { code: 'GRU', city: 'São Paulo', lat: -23.4, lon: -46.5, utc: -3 },
];

/** @param {string} code */
export const findAirport = (code) => AIRPORTS.find((airport) => airport.code === code.toUpperCase());

/**
 * Great-circle distance in kilometres.
 * @param {Airport} a
 * @param {Airport} b
 */
export function distance(a, b) {
  const { acos, cos, sin, PI } = Math;
  const [from, to, apart] = [a.lat, b.lat, b.lon - a.lon].map((degrees) => (degrees * PI) / 180);
  return Math.round(6371 * acos(sin(from) * sin(to) + cos(from) * cos(to) * cos(apart)));
}
