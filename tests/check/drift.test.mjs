// A site's manifests and pages, held against each other.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { serve } from '../lib/site.mjs';
import { ROOT, user } from '../lib/toolpage.mjs';

const JSON_FOR_ALL = { 'content-type': 'application/json', 'access-control-allow-origin': '*' };

const tool = (name, description, properties = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', properties },
  annotations: { readOnlyHint: true },
});
const locale = (value) => ({ locale: { type: 'string', description: 'Language.', default: value } });

const page = (lang, tools, body = '') => `<!doctype html><html lang="${lang}"><meta charset="utf-8">${body}
  <script>for (const tool of ${JSON.stringify(tools)}) document.modelContext.registerTool({ ...tool, execute() {} });</script>`;

const manifest = (tools, headers) => (_, response) =>
  response.writeHead(200, headers).end(JSON.stringify({ tools }));

const brief = ({ findings }) =>
  findings.map(({ rule, tool, url }) => `${rule} ${tool ?? '-'} ${new URL(url).pathname}`).sort();

test('drift is found, and translations and tools on unseen pages are not drift', async (t) => {
  const agenda = tool('get_agenda', 'Returns the talks of the day.', locale('en'));
  const venue = tool('get_venue', 'Returns the address of the hall.');
  const claimed = [
    tool('get_agenda', 'Returns the talks of last year.', { ...locale('ca'), day: { type: 'string' } }),
    venue,
    tool('get_sponsors', 'Returns who pays for it.'),
  ];
  const links = '<link rel="webmcp" href="/gone.json"><a href="/it/">it</a><a href="/hall">hall</a>';
  const site = await serve(t, {
    '/': page('en', [agenda, tool('get_weather', 'Returns the forecast for the city.')], links),
    '/it/': page('it', [{ ...agenda, description: 'Mostra gli interventi.' }]),
    '/hall': page('en', [
      venue,
      { ...agenda, annotations: { readOnlyHint: true, untrustedContentHint: true } },
    ]),
    '/.well-known/webmcp.json': manifest(claimed, JSON_FOR_ALL),
    '/.well-known/webmcp': manifest(['get_agenda', 'get_venue'], {
      'content-type': 'application/octet-stream',
    }),
  });
  const me = user(t);
  const ofOnePage = [
    'alias-drift - /.well-known/webmcp',
    'broken-manifest - /gone.json',
    'manifest-cors - /.well-known/webmcp',
    'manifest-default-drift get_agenda /.well-known/webmcp.json',
    'manifest-description-drift get_agenda /.well-known/webmcp.json',
    'manifest-extra-tool get_weather /',
    'manifest-media-type - /.well-known/webmcp',
    'manifest-schema-drift get_agenda /.well-known/webmcp.json',
  ];
  assert.deepEqual(brief(await me.json('check', site.url())), ofOnePage);
  const ofTheSite = [
    'manifest-missing-tool get_sponsors /.well-known/webmcp.json',
    'page-drift get_agenda /hall',
  ];
  assert.deepEqual(brief(await me.json('check', site.url(), '--crawl')), [...ofOnePage, ...ofTheSite].sort());
});

test('what build writes has no findings, until its manifest is damaged', async (t) => {
  const me = user(t);
  fs.cpSync(path.join(ROOT, 'examples/conference'), me.dir, { recursive: true });
  fs.appendFileSync(path.join(me.dir, 'toolpage.toml'), '[check]\nfail_on = "note"\n');
  assert.equal((await me.run('build', 'site')).code, 0);
  const { code, findings } = await me.json('check', 'site');
  assert.deepEqual([code, findings], [0, []]);

  fs.writeFileSync(path.join(me.dir, 'site/.well-known/webmcp.json'), '{\n"tools": [,]}');
  const [{ rule, url, line }] = (await me.json('check', 'site/index.html')).findings;
  assert.deepEqual([rule, url, line], ['broken-manifest', 'site/.well-known/webmcp.json', 2]);
});
