// The page has two designs. They share the store, the tools and the behaviour, and no id, class or wording.
import { shipRedesign } from './redesign.js';

/** What the scripts need to know of the markup in index.html. */
const FIRST = {
  selectors: {
    search: '#search',
    origin: '#origin',
    destination: '#destination',
    date: '#date',
    swap: '#swap',
    stage: '#stage',
    status: '#status',
    myBooking: '#my-booking',
  },
  nonstopClass: 'nonstop',
  words: { nonstop: 'Nonstop', oneStop: '1 stop ·', lowest: 'Lowest fare', change: 'Change' },
};

/** @typedef {typeof FIRST} Design */

export const { selectors, nonstopClass, words } = new URLSearchParams(location.search).has('redesign')
  ? shipRedesign()
  : FIRST;
