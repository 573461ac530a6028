// The inspector's page beside an MCP server.
import assert from 'node:assert/strict';
import test from 'node:test';
import { driver } from '../lib/driver.mjs';
import { runningInspectors } from '../lib/inspected.mjs';
import { hands } from '../lib/panel.mjs';
import { eventually } from '../lib/processes.mjs';
import { page, serve } from '../lib/site.mjs';
import { PATIENT } from '../lib/stage.mjs';
import { user } from '../lib/toolpage.mjs';
import { RESULT } from './session.mjs';

test('a person follows an agent across pages, and approves its call', async (t) => {
  const me = user(t);
  const site = await serve(t, {
    '/': page(`tool('pay', () => 'paid', { annotations: { consequentialHint: true } });`),
    '/empty': page(),
  });
  const [agent, { open }] = await Promise.all([me.mcp([site.url(), '--inspect', ...PATIENT]), driver(t)]);
  const [url] = await eventually(() => runningInspectors(t, me).then((urls) => urls.length && urls));
  const i = hands(await open(url));

  const paying = agent.call('pay', { sum: 5 });
  await i.sees('#approval dd', ['pay', site.origin, 'The agent']);
  assert.match(await i.tab.title(), /^\(1 waiting\)/);
  await i.answer('approve');
  await i.ends(1, 'done');
  await i.sees(RESULT, ['paid']);
  await paying;

  await agent.use('open', { url: site.url('/empty') });
  await i.tab.waitForSelector('#pages', { visible: true });
  await i.tab.focus('#pages');
  await i.press('ArrowDown');
  await i.sees('#no-tools strong, #no-tool strong', ['This page has no tools', 'No tool to try']);
  await i.type('#address', site.url());
  await i.press('Enter');
  await i.sees('#tools .name, #tool-about h2', ['pay', 'pay']);
  assert.deepEqual(i.tab.errors, []);
});
