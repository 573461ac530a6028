// The whole polyfill: script tools, frames and forms.

import { addForms } from './forms/watch.ts';
import { addFrames } from './frames/exchange.ts';
import { install, isNeeded } from './install.ts';

if (isNeeded()) {
  addFrames();
  addForms();
  install();
}
