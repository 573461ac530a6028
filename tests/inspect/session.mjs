// An inspector for one page, open in a browser.
import { driver } from '../lib/driver.mjs';
import { startInspector } from '../lib/inspected.mjs';
import { hands } from '../lib/panel.mjs';
import { serve } from '../lib/site.mjs';
import { user } from '../lib/toolpage.mjs';

export const MARKUP = '<img src=/signal/markup><b>bold</b>';
export const RESULT = '#call [data-part=Result] pre';

export async function session(t, html, ...flags) {
  const me = user(t);
  const site = await serve(t, { '/': html });
  const [inspector, { open }] = await Promise.all([startInspector(t, me, site.url(), ...flags), driver(t)]);
  return { me, site, inspector, open, i: hands(await open(inspector.url)) };
}
