// The cases that are expected to fail, by browser, and why. docs/polyfill.md repeats the polyfill's, and a test compares them.

const POLYFILLED = ['chromium', 'firefox'];
const OLDER = 'Chromium 156 is older than this part of the draft';
const STOPS = 'Not attempted: the page stops responding';

/** Each is [browsers, case, reason]. */
export const DIFFERENCES = [
  [POLYFILLED, 'a blank frame has the API without loading a script', 'Each document must load the polyfill'],
  [POLYFILLED, 'the Permissions-Policy header denies a document', 'No script can read the header'],
  [
    POLYFILLED,
    'a form in a closed shadow root that the parser made is a tool',
    'No script can reach that root',
  ],
  [POLYFILLED, 'filling fires trusted events', 'No script can make a trusted event'],
  [
    POLYFILLED,
    'the active form and its button match :tool-form-active and :tool-submit-active',
    'No script can add a pseudo-class; attributes stand in',
  ],
  [
    ['firefox'],
    "a removed frame's context refuses everything",
    "Firefox runs no callbacks of a removed frame's promises",
  ],
  [['native'], 'a Tool is a read-only interface with a source, and null for what is absent', OLDER],
  [['native'], 'a Tool stands for one registration and cannot be copied', OLDER],
  [['native'], 'outputSchema is checked and listed', OLDER],
  [['native'], 'waitForToolsUntil takes a promise and does not hold up getTools', OLDER],
  [['native'], 'failures are named OperationError, DataError and NotFoundError', OLDER],
  [['native'], 'an unloaded owner gives AbortError and a null source', OLDER],
  [['native'], 'a refusal is an OperationError that says what was wrong', OLDER],
  [
    ['native'],
    'an undefined result is a failure',
    'Chromium resolves with the text "undefined"; the draft rejects',
  ],
  [['native'], 'a name taken by a schema toJSON is a duplicate', STOPS],
  [['native'], 'a document without a window refuses everything', STOPS],
  [
    ['native'],
    'it follows a window from its blank document to the next',
    'Not attempted: it sometimes never finishes',
  ],
  [['native'], 'a schema follows options and label text', 'Chromium keeps the stale schema'],
  [['native'], 'getTools sees a form added a moment before', 'Chromium registers forms in a later task'],
  [
    ['native'],
    "removing a form that lost its name to a script leaves the script's tool",
    "Chromium removes the script's tool",
  ],
  [['native'], 'a lone control without a name is not a parameter', 'Chromium lists it under the name ""'],
  [['native'], 'a person may correct a waiting form after failing its validation', 'Chromium fails the call'],
  [['native'], 'a second call takes the form, and the first is told', 'Chromium never answers the first'],
];
