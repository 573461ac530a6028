import { nonstopClass, words } from './design.js';
import { find, stamp } from './dom.js';
import { book, MAX_NAME, search, select } from './store.js';

/** @typedef {import('./flights.js').Flight} Flight */

/** @param {Flight} flight */
function labels({ airline, number, origin, destination, via, date, departure, arrival, duration, price }) {
  const days = (Date.parse(arrival.split('T')[0]) - Date.parse(date)) / 86_400_000;
  const [weekday, day, month, year] = new Date(date).toUTCString().split(' ');
  return {
    airline: airline.name,
    logo: airline.code,
    number,
    from: origin.code,
    fromCity: origin.city,
    to: destination.code,
    toCity: destination.city,
    date: `${weekday} ${Number(day)} ${month} ${year}`,
    departure: departure.slice(-5),
    arrival: arrival.slice(-5),
    days: days > 0 ? `+${days}` : '',
    duration,
    stops: via ? `${words.oneStop} ${via.code}` : words.nonstop,
    price: `$${price}`,
  };
}

/** @param {Flight} flight */
function card(flight, badge = '') {
  const node = stamp('flight', { ...labels(flight), badge });
  node.dataset.airline = flight.airline.code;
  node.classList.toggle(nonstopClass, !flight.via);
  return node;
}

/** @param {Flight[]} flights */
export function resultsView(flights) {
  const node = stamp('results', { ...labels(flights[0]), count: String(flights.length) });
  const lowest = Math.min(...flights.map(({ price }) => price));
  for (const flight of flights) {
    const row = card(flight, flight.price === lowest ? words.lowest : '');
    const { airline, number, departure, stops, price } = labels(flight);
    const button = find(row, 'button', HTMLButtonElement);
    button.ariaLabel = `${button.textContent} ${airline} ${number} at ${departure}, ${stops}, ${price}`;
    button.addEventListener('click', () => select(flight));
    find(node, 'ul', HTMLElement).append(row);
  }
  return node;
}

/** @param {Flight} flight */
export function passengerView(flight) {
  const node = stamp('passenger', labels(flight));
  const row = card(flight);
  const change = find(row, 'button', HTMLButtonElement);
  change.textContent = words.change;
  change.addEventListener('click', () => {
    search({ origin: flight.origin.code, destination: flight.destination.code, date: flight.date });
  });
  find(node, 'ul', HTMLElement).append(row);

  const name = find(node, 'input', HTMLInputElement);
  name.maxLength = MAX_NAME;
  node.addEventListener('submit', (event) => {
    event.preventDefault();
    const result = book({ flightId: flight.id, passenger: name.value });
    if (result.ok) return;
    find(node, '[role=alert]', HTMLElement).textContent = result.error;
    name.ariaInvalid = 'true';
    name.focus();
  });
  return node;
}

/** @param {import('./store.js').Booking} booking */
export const bookedView = ({ flight, ...details }) => stamp('booked', { ...labels(flight), ...details });
