// Each reason for having no tools has its own message, with the next step.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import https from 'node:https';
import { connect } from 'node:net';
import { test } from 'node:test';
import {
  answer,
  assertDone,
  namesOf,
  notesOf,
  PING,
  patient,
  redirect,
  stage,
  tabOf,
} from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';

async function serveSelfSigned(t) {
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout - -out -';
  const pem = execFileSync('openssl', request.split(' '), { stdio: ['ignore', 'pipe', 'ignore'] });
  const server = https.createServer({ key: pem, cert: pem }, answer(200, page(PING)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `https://localhost:${server.address().port}/`;
}

/** The local end of a connection holds a port on which nobody listens. */
async function closedPort(t, site) {
  const socket = connect(site.port, '127.0.0.1');
  await once(socket, 'connect');
  t.after(() => socket.on('error', () => {}).destroy());
  return socket.localPort;
}

test('a page that has no tools to give', async (t) => {
  const { me, bystander } = await stage(t);
  const unfinished = (html) => (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).write(html + ' '.repeat(2000));
  const site = await serve(t, {
    '/': page(PING),
    '/broken': answer(503, 'Later'),
    '/loop': redirect('/loop'),
    '/file': answer(200, 'a', { 'content-disposition': 'attachment' }),
    '/off': answer(200, page(PING), { 'permissions-policy': 'tools=()' }),
    '/plain': page('', 'Hello'),
    '/throws': page("throw new Error('bad config');"),
    '/refused': page("tool('two words', () => 1)"),
    '/endless': unfinished(page('', 'Hello')),
    '/endless-with-tools': unfinished(page(PING)),
    '/stuck': page('for (;;);'),
  });

  const failures = {
    'an unknown host': ['https://nowhere.invalid/', /DNS.*Check/],
    'a refused connection': [`http://127.0.0.1:${await closedPort(t, site)}/`, /refused.*server is running/],
    'a bad certificate': [await serveSelfSigned(t), /certificate.*Renew/],
    'https to a plain server': [`https://localhost:${site.port}/`, /Try http:/],
    'a 404': [site.url('/missing'), /404.*Check/],
    'a 503': [site.url('/broken'), /503/],
    'endless redirects': [site.url('/loop'), /redirects.*Check/],
    'a download': [site.url('/file'), /download.*address of a web page/],
    'a server that never answers': [site.url('/hold/x'), /no answer.*--timeout/, '--timeout', '2'],
  };
  for (const [name, [url, message, ...flags]] of Object.entries(failures)) {
    await t.test(`${name} cannot be opened`, async () => {
      const { code, error } = await me.json('open', url, ...patient(...flags));
      assert.equal(code, 4);
      assert.match(error, message);
      assert.ok(error.includes(url), error);
    });
  }

  await t.test('a failed open leaves no page behind', async () => {
    const { pages } = await me.json('pages');
    assert.deepEqual(
      pages.map(({ page }) => page),
      [bystander.handle],
    );
  });

  const empty = {
    'Permissions-Policy: tools=()': [site.url('/off'), /Permissions-Policy.*tools=\(self\)/],
    'an insecure origin': [`http://shop.test:${site.port}/`, /secure.*https/],
    'a page with no tools': [site.url('/plain'), /no tools.*another page/],
    'a script that throws': [site.url('/throws'), /bad config/],
    'a registration that is refused': [site.url('/refused'), /two words/],
    'a page that never finishes loading': [
      site.url('/endless'),
      /not finished loading.*--wait/,
      '--wait',
      '3',
    ],
    'a page stuck in a loop': [site.url('/stuck'), /not finished loading|busy/, '--wait', '2'],
  };
  for (const [name, [url, message, ...flags]] of Object.entries(empty)) {
    await t.test(`${name} is explained`, async () => {
      const listing = await me.open(url, ...patient(...flags));
      assert.deepEqual(listing.tools, []);
      assert.match(notesOf(listing), message);
      const reply = await listing.call('ping', '--wait', '0');
      assert.equal(reply.outcome, 'invalid');
      assert.match(notesOf(reply), message);
      assert.equal((await me.run('close', listing.page)).code, 0);
    });
  }

  await t.test('a page that never finishes loading still gives the tools that it has', async () => {
    const listing = await me.open(site.url('/endless-with-tools'), '--wait', '3');
    const tab = tabOf(me, listing.page);
    assertDone(await tab.call('ping'), 'pong');
    assert.deepEqual(namesOf((await tab.list('--wait', '0')).tools), ['ping']);
  });
});
