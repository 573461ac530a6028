// What a site can and cannot make a host with no browser do.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import {
  host,
  LINKED,
  pathOf,
  published,
  redirect,
  save,
  userWithNoBrowser,
  WELL_KNOWN,
} from '../lib/published.mjs';
import { serve } from '../lib/site.mjs';
import { outcomeOf, textOf } from '../lib/toolpage.mjs';

const INFO = pathOf(published(), 'info.bin');
const naming = (document) =>
  published({ edit: ({ tools }) => Object.assign(tools[1], { toolpage: { document } }) });

test("nothing is fetched from another origin than the manifest's", async (t) => {
  const [me, other] = [userWithNoBrowser(t), await host(t, published())];
  const unlinked = { [LINKED]: undefined, [WELL_KNOWN]: undefined };
  for (const [way, files] of Object.entries({
    name: naming(other.url(INFO)),
    'name without a scheme': naming(other.url(INFO).replace('http:', '')),
    'local name': naming(`file://${me.dir}/info.bin`),
    root: published({ edit: ({ toolpage }) => Object.assign(toolpage, { root: other.url() }) }),
    "file's redirect": { ...published(), [INFO]: redirect(other.url(INFO)) },
    "manifest's redirect": { ...published(), ...unlinked, [LINKED]: redirect(other.manifest) },
    link: { '/': `<link rel="mcp-manifest" href="${other.manifest}">` },
  })) {
    const site = await host(t, files);
    const reply = await me.json('call', site.url(), 'get_info', '--no-browser');
    assert.match(reply.error, /led elsewhere|not on its own origin/, way);
  }
  assert.deepEqual(other.requests, []);
});

test("a page's redirect is followed as far as --allow-origin allows", async (t) => {
  const [me, site] = [userWithNoBrowser(t), await host(t, published())];
  const old = await serve(t, { '/': redirect(site.url()) });
  const refused = await me.json('tools', old.url(), '--no-browser', '--allow-origin', old.origin);
  assert.match(refused.error, /not an allowed origin/);
  assert.deepEqual(site.requests, []);
  assert.equal((await me.json('tools', old.url(), '--no-browser')).tools[0].origin, site.origin);
});

test('a local manifest reaches nothing outside its site, and no dotfile', async (t) => {
  const me = userWithNoBrowser(t);
  const secret = deflateSync('"secret"');
  save(me.dir, { '/secret.bin': secret, '/dist/.git/object': secret });
  fs.symlinkSync('../secret.bin', path.join(me.dir, 'dist/link.bin'));
  for (const name of [
    '../secret.bin',
    '%2e%2e%2fsecret.bin',
    `${me.dir}/secret.bin`,
    '.git/object',
    'link.bin',
  ]) {
    save(path.join(me.dir, 'dist'), naming(name));
    const { outcome, value } = await me.json('call', `dist${LINKED}`, 'get_info');
    assert.deepEqual([outcome, value], ['failed', undefined], name);
  }
});

test('damaged and oversized data fail the call, and are not kept', async (t) => {
  const [me, site] = [userWithNoBrowser(t), await host(t, published())];
  const page = await me.open(site.manifest);
  const endless = (_, response) => {
    const write = () => response.write(Buffer.alloc(1 << 20));
    response.on('drain', write);
    write();
  };
  for (const [content, why] of [
    ['not zlib', /damaged/],
    [deflateSync('12345678').subarray(0, -7), /damaged/],
    [deflateSync('{"a": 1}, "outcome": "done"'), /damaged/],
    [deflateSync(Buffer.alloc(17 << 20)), /over the limit of 16 MiB/],
    [endless, /over the limit of 16 MiB/],
  ]) {
    site.deploy({ ...published(), [INFO]: content });
    const reply = await page.call('get_info');
    assert.equal(reply.outcome, 'failed');
    assert.match(reply.error, why);
  }
  site.deploy(published());
  assert.equal((await page.call('get_info')).outcome, 'done');
});

test('a call ends at its deadline, or when its page is closed', async (t) => {
  const [me, site] = [userWithNoBrowser(t), await host(t, naming('hold/info'))];
  const page = await me.open(site.manifest);
  const late = await page.call('get_info', '--timeout', '0.2');
  assert.equal(late.outcome, 'unknown');
  assert.match(late.error, /did not answer within 200ms.*safe to call again/);

  const { call, use } = await me.mcp([site.manifest]);
  const running = call('get_info');
  await site.requested('/hold/info', 2);
  await use('close');
  assert.equal(outcomeOf(await running), 'unknown');
});

test('untrusted content is fenced', async (t) => {
  const edit = ({ tools }) => Object.assign(tools[1].annotations, { untrustedContentHint: true });
  const [me, site] = [userWithNoBrowser(t), await host(t, published({ edit }))];
  assert.match(textOf(await (await me.mcp([site.manifest])).call('get_info')), /<untrusted-\w+>\n{"venue"/);
});

test("the opening command's proxy is used, except for loopback", async (t) => {
  const [proxy, site] = [await host(t, published()), await host(t, published())];
  const me = userWithNoBrowser(t);
  await me.open(site.manifest);
  me.env.http_proxy = proxy.origin;
  await me.open(site.manifest);
  assert.deepEqual(proxy.requests, []);
  assert.equal((await (await me.open(`http://conf.test${WELL_KNOWN}`)).call('get_info')).outcome, 'done');
  assert.ok(proxy.requests.every((request) => request.host === 'conf.test'));
});
