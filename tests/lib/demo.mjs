// Starts `toolpage demo`, which runs until it is stopped.
import { startWithAddress } from './toolpage.mjs';

/** Resolves to the process and the address that it printed. */
export const serveDemo = (t, me, ...flags) => startWithAddress(t, me, ['demo', ...flags]);
