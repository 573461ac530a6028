// The cases that do not apply on a platform, each with its reason. docs/browsers.md tells users of them.
import { PLATFORM } from './toolpage.mjs';

const POLYFILL = {
  'inside a declared closed shadow root': 'no script can see into it',
  'in a declared closed shadow root': 'no script can see its `allow` attribute',
};

const ABORTS_FETCHES =
  "Firefox aborts a page's fetches when a navigation starts, and the case needs one to last";

const LOOPS = [
  ...['loop', 'loop_later', 'loop_of_promises', 'loop_on_abort'].map(
    (name) => `stops ${name}, while other calls and pages carry on`,
  ),
  'stops a loop in a cross-site frame',
  'frees a page that was stuck before the call, and the call runs at most once',
];

const DIFFERENCES = {
  native: {},
  polyfill: POLYFILL,
  firefox: {
    ...POLYFILL,
    ...Object.fromEntries(LOOPS.map((name) => [name, 'Firefox cannot stop a script, so the page is closed'])),
    'the page, after the call itself went to a 204': ABORTS_FETCHES,
    'a later call whose navigation replaces its own': ABORTS_FETCHES,
    'a second navigation that replaces the first':
      'Firefox does not say who started the second, so it is unknown',
  },
}[PLATFORM];

/** Whether the case is left out here. The report then says so. */
export function differs(t, name) {
  if (name in DIFFERENCES) t.diagnostic(`not on ${PLATFORM}: ${name}: ${DIFFERENCES[name]}`);
  return name in DIFFERENCES;
}
