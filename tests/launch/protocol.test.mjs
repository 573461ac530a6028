// The DevTools names in our source, against the protocol that the installed browser reports.
// With PROTOCOL_JSON set to the `json` folder of the devtools-protocol package, against that instead.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import test from 'node:test';
import { RESOLVER, ROOT, user } from '../lib/toolpage.mjs';

const FOLDER = path.join(ROOT, 'crates/toolpage-browser/src/cdp');
const SOURCE = ['console', 'events', 'mod', 'tab', 'targets']
  .map((name) => fs.readFileSync(path.join(FOLDER, `${name}.rs`), 'utf8'))
  .join('\n');
/** Inside `auxData`, which the protocol leaves untyped. */
const UNTYPED = ['isDefault'];

const found = (pattern, text = SOURCE) => [...text.matchAll(pattern)].map(([, name]) => name);

/** The keys that we write or look up, and the fields of all that we deserialise. */
function membersUsed() {
  const structs = found(/derive\(Deserialize[^{]*\{([^}]*)\}/g).join('\n');
  const fields = [...structs.matchAll(/(?:rename = "(\w+)".*\n)?\s+(\w+): /g)].map(
    ([, renamed, field]) => renamed ?? field.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
  );
  return [...fields, ...found(/"(\w+)": /g), ...found(/[\w\]?]\["(\w+)"\]/g), ...found(/alias = "(\w+)"/g)];
}

async function domainsOf(me) {
  const folder = process.env.PROTOCOL_JSON;
  if (folder)
    return ['browser', 'js'].flatMap(
      (part) => JSON.parse(fs.readFileSync(path.join(folder, `${part}_protocol.json`))).domains,
    );
  const flags = ['--headless', '--no-sandbox', '--no-startup-window', '--remote-debugging-port=0', RESOLVER];
  const browser = spawn(me.env.TOOLPAGE_BROWSER, [...flags, `--user-data-dir=${me.dir}/profile`], {
    env: me.env,
  });
  const ended = once(browser, 'exit');
  me.cleanups.push(() => browser.kill() && ended);
  for await (const line of createInterface(browser.stderr)) {
    const host = /listening on ws:\/\/([^/]+)/.exec(line)?.[1];
    if (host) return (await (await fetch(`http://${host}/json/protocol`)).json()).domains;
  }
  assert.fail('the browser did not listen');
}

test('every command, event and member that we use exists and is not deprecated', async (t) => {
  const defined = new Map();
  for (const { domain, commands = [], events = [], types = [] } of await domainsOf(user(t)))
    for (const item of [...commands, ...events, ...types].filter(({ deprecated }) => !deprecated))
      defined.set(`${domain}.${item.name ?? item.id}`, item);

  const names = new Set(found(/"([A-Z]\w+\.[a-z]\w+)"/g));
  assert.ok(names.has('Runtime.callFunctionOn') && names.has('Page.frameNavigated'));
  assert.deepEqual(
    [...names].filter((name) => !defined.has(name)),
    [],
  );

  // The types that members refer to join `names`, and so are visited too.
  const members = new Set(UNTYPED);
  for (const name of names) {
    const { parameters = [], returns = [], properties = [], items } = defined.get(name) ?? {};
    for (const member of [...parameters, ...returns, ...properties, { items }]) {
      if (!member.deprecated) members.add(member.name);
      const type = member.$ref ?? member.items?.$ref;
      if (type) names.add(type.includes('.') ? type : `${name.split('.')[0]}.${type}`);
    }
  }
  const used = membersUsed();
  assert.ok(
    used.includes('uniqueContextId') && used.includes('remoteIPAddress') && used.includes('loaderId'),
  );
  assert.deepEqual(
    used.filter((member) => !members.has(member)),
    [],
  );
});
