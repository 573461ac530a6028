// The small build: the script tools of one document.

import { install, isNeeded } from './install.ts';

if (isNeeded()) install();
