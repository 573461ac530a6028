// An agent opens web addresses only, unless the person named something else.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { casesOf } from '../lib/cases.mjs';
import { gist, handleOf, overStdio, SESSIONS } from '../lib/clients.mjs';
import { PING, redirect } from '../lib/scenes.mjs';
import { page, serve } from '../lib/site.mjs';
import { textOf, user } from '../lib/toolpage.mjs';

test('an agent', async (t) => {
  const me = user(t);
  const file = (name) => path.join(me.dir, name);
  const site = await serve(t, {
    '/': page(`tool('run', ({ code }) => eval(code));`),
    '/to-file': redirect(`file://${file('private/index.html')}`),
  });
  const PRIVATE = page(
    `new Image().src = '${site.url('/signal/loaded')}'; tool('secret', () => 1);`,
    'SECRET',
  );
  for (const folder of ['named', 'private']) fs.mkdirSync(file(folder));
  fs.writeFileSync(file('named/index.html'), page(PING));
  fs.writeFileSync(file('private/index.html'), PRIVATE);
  const { use } = await overStdio(t, me, SESSIONS, ['named']);
  const it = casesOf(t);

  await it('cannot open files, folders or other schemes', async () => {
    const url = `file://${file('private/index.html')}`;
    const refused = [
      ...['private', './private', 'private/index.html', 'named/../private', '.', '', file('private')],
      ...[
        url,
        ` ${url}`,
        url.replace('file', 'FILE'),
        url.replace('file', 'fi\tle'),
        url.replace('///', '/'),
      ],
      ...['chrome://version', 'about:blank', 'javascript:void(0)', `data:text/html,${PRIVATE}`],
      ...[`view-source:${site.url()}`, `blob:${site.url('/x')}`, `filesystem:${site.url('/temporary/')}`],
      `ws://127.0.0.1:${site.port}/`,
    ];
    for (const url of refused) {
      const result = await use('open', { url });
      assert.equal(result.isError, true, url);
      assert.match(textOf(result), /not a web address/, url);
    }
    assert.deepEqual(site.requests, []);
  });

  await it('can open again what the person named', async () => {
    await use('close');
    const page = handleOf(await use('open', { url: 'named' }));
    assert.deepEqual(gist(await use('call', { page, tool: 'ping' })), ['done', 'pong']);
  });

  await it('gets to no file through a redirect or a tool', async () => {
    assert.equal((await use('open', { url: site.url('/to-file') })).isError, true);
    const url = JSON.stringify(`file://${file('private/index.html')}`);
    for (const code of [`void (location.href = ${url})`, `void open(${url})`]) {
      const page = handleOf(await use('open', { url: site.url() }));
      const replies = [
        await use('call', { page, tool: 'run', input: { code } }),
        await use('tools', { page }),
      ];
      assert.doesNotMatch(replies.map(textOf).join(), /secret/i);
    }
    assert.equal(site.count('/signal/loaded'), 0);
  });
});
