// A site that is published again while its page is open.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import {
  entry,
  file,
  host,
  pathOf,
  published,
  status,
  userWithNoBrowser,
  WELL_KNOWN,
} from '../lib/published.mjs';
import { outcomeOf, textOf } from '../lib/toolpage.mjs';

async function opened(t) {
  const [me, site] = [userWithNoBrowser(t), await host(t, published())];
  return { me, site, page: await me.open(site.manifest) };
}

test('a call answers from the new deploy, even where the old files are cached and still served', async (t) => {
  const { site, page } = await opened(t);
  assert.deepEqual((await page.call('get_info')).value, { venue: 'Harbour' });
  site.deploy({ ...published(), ...published({ info: 'Moved' }) });
  assert.deepEqual(await page.call('get_info'), { code: 0, outcome: 'done', value: 'Moved' });
});

test('an unchanged manifest is not sent again', async (t) => {
  const { site, page } = await opened(t);
  const [answer, statuses] = [site.routes[WELL_KNOWN], []];
  site.routes[WELL_KNOWN] = (request, response) => {
    answer(request, response);
    statuses.push(response.statusCode);
  };
  await page.call('get_info');
  await page.names();
  assert.deepEqual(statuses, [304, 304]);
});

test('changed tools are reported, and input is checked against the definition that runs', async (t) => {
  const { site, page } = await opened(t);
  const edit = ({ tools }) => {
    tools[0].inputSchema.properties.locale.enum = ['en'];
    tools[1].name = 'get_venue';
  };
  site.deploy(published({ edit }));
  const refused = await page.call('get_talks', 'locale=es');
  assert.equal(refused.outcome, 'invalid');
  assert.deepEqual(
    refused.tools.map(({ name }) => name),
    ['get_talks', 'get_venue'],
  );
  site.deploy(published());
  assert.equal((await page.call('get_info')).outcome, 'done');
  site.deploy(published({ edit }));
  assert.deepEqual(await page.names(), ['get_talks', 'get_venue']);
});

test("an MCP client's list follows the site", async (t) => {
  const [me, site] = [userWithNoBrowser(t), await host(t, published())];
  const { client, use } = await me.mcp([site.manifest]);
  await client.listTools();
  site.deploy(published({ edit: ({ tools }) => tools.push(entry('get_venue', tools[1].toolpage)) }));
  assert.equal((await client.listTools()).tools.at(-1).name, 'get_venue');
  assert.match(textOf(await use('get_venue')), /Harbour.*tools changed/s);
});

for (const [kind, missing] of [
  ['a static host', status(404)],
  ['an object store', status(403)],
  ['an app host', file('<!doctype html>')],
]) {
  test(`a file that ${kind} lacks makes the call start over, though the ETag says nothing changed`, async (t) => {
    const { site, page } = await opened(t);
    const next = published({ info: 'Moved' });
    site.deploy({
      ...next,
      [pathOf(published(), 'info.bin')]: missing,
      [WELL_KNOWN]: (request, response) =>
        (request.headers['if-none-match'] ? status(304) : file(next[WELL_KNOWN]))(request, response),
    });
    assert.equal((await page.call('get_info')).value, 'Moved');
  });
}

test('a file that stays missing fails after one more try, and the page recovers', async (t) => {
  const { site, page } = await opened(t);
  const info = pathOf(published(), 'info.bin');
  delete site.routes[info];
  const reply = await page.call('get_info');
  assert.deepEqual([reply.outcome, site.count(info)], ['failed', 2]);
  assert.match(reply.error, /lacks .*info\.bin.*call again/);
  site.deploy(published());
  assert.equal((await page.call('get_info')).outcome, 'done');
});

test('a cached answer is not given while the site cannot say that it is current', async (t) => {
  const { site, page } = await opened(t);
  await page.call('get_info');
  site.routes[WELL_KNOWN] = status(503);
  const { outcome, value, error } = await page.call('get_info');
  assert.deepEqual([outcome, value], ['failed', undefined]);
  assert.match(error, /HTTP 503/);
});

test('an approval covers new data, and not a new definition', async (t) => {
  const guarded = (info, description) => {
    const edit = ({ tools }) =>
      Object.assign(tools[1], { description, annotations: { consequentialHint: true } });
    return published({ info, edit });
  };
  const [me, site] = [userWithNoBrowser(t), await host(t, guarded('first', 'One.'))];
  const { client, call } = await me.mcp([site.manifest], { capabilities: { elicitation: {} } });
  const meanwhile = [guarded('second', 'One.'), guarded('third', 'Two.')];
  client.setRequestHandler(ElicitRequestSchema, () => {
    site.deploy(meanwhile.shift());
    return { action: 'accept', content: {} };
  });
  assert.equal(textOf(await call('get_info')), 'second');
  const refused = await call('get_info');
  assert.equal(outcomeOf(refused), 'denied');
  assert.match(textOf(refused), /void, because the tool's definition changed/);
});
