import { AIRPORTS } from './airports.js';
import { selectors } from './design.js';
import { find } from './dom.js';
import { openBooking, search, subscribe } from './store.js';
import { bookedView, passengerView, resultsView } from './views.js';

const form = find(document, selectors.search, HTMLFormElement);
const origin = find(form, selectors.origin, HTMLSelectElement);
const destination = find(form, selectors.destination, HTMLSelectElement);
const date = find(form, selectors.date, HTMLInputElement);
const error = find(form, '[role=alert]', HTMLElement);
const stage = find(document, selectors.stage, HTMLElement);
const status = find(document, selectors.status, HTMLElement);
const myBooking = find(document, selectors.myBooking, HTMLButtonElement);

/** @param {{ origin: { code: string }, destination: { code: string }, date: string }} trip */
function fillForm(trip) {
  origin.value = trip.origin.code;
  destination.value = trip.destination.code;
  date.value = trip.date;
  error.textContent = '';
}

/**
 * @param {HTMLElement} node
 * @param {import('./flights.js').Flight} flight
 */
function present(node, flight) {
  // Focus moves only when its element is about to go, so a tool call doesn't take it from elsewhere.
  const losesFocus = stage.contains(document.activeElement);
  const heading = find(node, 'h2', HTMLElement);
  fillForm(flight);
  stage.replaceChildren(node);
  status.textContent = heading.textContent;
  if (losesFocus) (node.querySelector('input') ?? heading).focus({ preventScroll: true });
  stage.scrollIntoView({ block: 'nearest' });
}

subscribe((view) => {
  if (view.step === 'results') {
    present(resultsView(view.flights), view.flights[0]);
  } else if (view.step === 'passenger') {
    present(passengerView(view.flight), view.flight);
  } else {
    myBooking.hidden = false;
    present(bookedView(view.booking), view.booking.flight);
  }
});

for (const select of [origin, destination]) {
  select.append(...AIRPORTS.map(({ code, city }) => new Option(`${city} (${code})`, code)));
}
const inTwoWeeks = new Date(Date.now() + 14 * 86_400_000).toISOString().slice(0, 10);
fillForm({ origin: { code: 'BOG' }, destination: { code: 'MAD' }, date: inTwoWeeks });

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const result = search({ origin: origin.value, destination: destination.value, date: date.value });
  if (!result.ok) error.textContent = result.error;
});

find(form, selectors.swap, HTMLElement).addEventListener('click', () => {
  [origin.value, destination.value] = [destination.value, origin.value];
});

myBooking.addEventListener('click', () => openBooking({}));
