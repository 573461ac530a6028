// The inspector's page: starts each view, and then follows the server.
import { startApprovals } from './approvals.ts';
import { startChat } from './chat.ts';
import { startChrome } from './chrome.ts';
import { startExport } from './export.ts';
import { startPicture } from './picture.ts';
import { startRunner } from './runner.ts';
import { follow } from './server.ts';
import { apply, change, state } from './state.ts';
import { startTimeline } from './timeline.ts';
import { startToolAbout } from './tool-about.ts';
import { startToolList } from './tool-list.ts';

startChrome();
startToolList();
startToolAbout();
startRunner();
startPicture();
startTimeline();
startExport();
startApprovals();
startChat();

// A new token pasted into the same tab does not load the page again by itself.
addEventListener('hashchange', () => location.reload());

follow(
  (update) => {
    apply(update);
    // Views do not draw in a background tab, which is just when this is needed.
    document.title = `${state.waiting.size ? `(${state.waiting.size} waiting) ` : ''}Toolpage inspector`;
  },
  (connection) => change({ connection }),
);
change();
