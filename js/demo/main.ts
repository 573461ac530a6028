// The demo's page: one goal, two panels, and the switch that ships the redesign.

import { domAgent } from './dom-agent.ts';
import { find } from './elements.ts';
import { Panel } from './panel.ts';
import { toolAgent } from './tool-agent.ts';

const DAYS_AHEAD = 30;

const day = new Date(Date.now() + DAYS_AHEAD * 86_400_000);
const goal = {
  origin: 'BOG',
  destination: 'MAD',
  date: day.toISOString().slice(0, 10),
  passenger: 'Ada Lovelace',
};
const spokenDay = day.toLocaleDateString('en-GB', { day: 'numeric', month: 'long', timeZone: 'UTC' });
find(document, '#particulars').textContent = `on ${spokenDay}, for ${goal.passenger}.`;

// Only the app's frames load the polyfill, so what this page has is the browser's own.
const isNative = /\[native code\]/.test(String(document.modelContext?.getTools));
find(document, '#runtime').textContent = `WebMCP: ${isNative ? 'native' : 'polyfill'}`;

const redesign = find<HTMLInputElement>(document, '#redesign');
const panels = [new Panel(find(document, '#dom'), domAgent), new Panel(find(document, '#tools'), toolAgent)];

redesign.checked = new URLSearchParams(location.search).has('redesign');
redesign.addEventListener('change', () => {
  const query = new URLSearchParams(location.search);
  if (redesign.checked) query.set('redesign', '');
  else query.delete('redesign');
  const address = new URL(location.href);
  address.search = String(query).replace(/=(?=&|$)/g, '');
  history.replaceState(null, '', address);
});

for (const panel of panels) {
  const reset = () => panel.reset(redesign.checked);
  const run = () => panel.run(goal, redesign.checked);
  redesign.addEventListener('change', reset);
  find(document, '#run').addEventListener('click', run);
  panel.runButton.addEventListener('click', run);
  reset();
}
