// A built site's files, written here so that a test can bend any of them, and a user who has no browser.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import { serve } from './site.mjs';
import { user } from './toolpage.mjs';

export const WELL_KNOWN = '/.well-known/webmcp.json';
export const LINKED = '/toolpage/manifest.json';

const digest = (content) => createHash('sha256').update(content).digest('hex').slice(0, 12);

/** A user on whose machine no browser can be found. */
export const userWithNoBrowser = (t, env = {}) =>
  user(t, { PATH: '', TOOLPAGE_BROWSER: '/nowhere/browser', ...env });

/** A manifest's entry for a read-only tool that runs by `plan`. */
export const entry = (name, plan, extra = {}) => ({
  name,
  description: `Gives ${name}.`,
  inputSchema: { type: 'object', properties: {}, additionalProperties: false },
  annotations: { readOnlyHint: true },
  toolpage: plan,
  ...extra,
});

/**
 * The files, by path, of a site with a document (`get_info`), a collection in two languages (`get_talks`), a
 * script and a form. `edit` may change the manifest.
 */
export function published({ info = { venue: 'Harbour' }, edit = () => {} } = {}) {
  const folder = `toolpage/${digest(JSON.stringify(info))}`;
  const talks = [
    { title: 'Tides', time: '09:00' },
    { title: 'Mareas', time: '09:00' },
  ];
  const files = { [`/${folder}/info.bin`]: deflateSync(JSON.stringify(info)) };
  for (const [language, talk] of talks.entries()) {
    files[`/${folder}/${language}-sizes.bin`] = deflateSync('[1]');
    files[`/${folder}/${language}-column-0.bin`] = deflateSync(JSON.stringify([talk.time]));
    files[`/${folder}/${language}-rows-0.bin`] = deflateSync(`${JSON.stringify(talk)}\n`);
  }
  const table = {
    folder,
    filters: [{ name: 'after', match: 'min' }],
    language: 'locale',
    languages: ['en', 'es'],
  };
  const properties = {
    locale: { type: 'string', enum: ['en', 'es'] },
    after: { type: 'string' },
    limit: { type: 'integer', default: 20 },
  };
  const manifest = {
    name: 'Harbour Conf',
    tools: [
      entry('get_talks', { table }, { inputSchema: { type: 'object', properties } }),
      entry('get_info', { document: `${folder}/info.bin` }),
      entry('save_talk', { script: 'toolpage/save.js' }, { annotations: {} }),
      { name: 'contact', description: 'Sends a message.', toolpage: { form: 'contact.html' } },
    ],
    toolpage: { format: 1, root: '../', runtime: 'toolpage/runtime.js', engine: 'toolpage/engine.wasm' },
  };
  edit(manifest);
  const page = (language, href) =>
    `<!doctype html><html lang="${language}"><link rel="mcp-manifest" href="${href}">`;
  return {
    ...files,
    '/': page('en', 'toolpage/manifest.json'),
    '/es/': page('es-ES', '../toolpage/manifest.json'),
    [WELL_KNOWN]: JSON.stringify(manifest),
    [LINKED]: JSON.stringify(manifest),
  };
}

/** The path of the one file whose name ends so. */
export const pathOf = (files, ending) => Object.keys(files).find((name) => name.endsWith(ending));

/** A route that sends `content` as a static host would, with an ETag and a media type that says nothing. */
export const file =
  (content, headers = {}) =>
  (request, response) => {
    const etag = `"${digest(content)}"`;
    const isFresh = request.headers['if-none-match'] === etag;
    response.writeHead(isFresh ? 304 : 200, { etag, 'content-type': 'application/octet-stream', ...headers });
    response.end(isFresh ? undefined : content);
  };

export const redirect = (location) => (_, response) => response.writeHead(302, { location }).end();
export const status = (code, headers) => (_, response) => response.writeHead(code, headers).end();

/** Serves `files` under `base`. `deploy(files)` replaces them all. A function among them is a route. */
export async function host(t, files, base = '') {
  const site = await serve(t);
  site.deploy = (next) => {
    for (const name of Object.keys(site.routes)) delete site.routes[name];
    for (const [name, content] of Object.entries(next))
      if (content !== undefined)
        site.routes[base + name] = typeof content === 'function' ? content : file(content);
  };
  site.deploy(files);
  site.manifest = site.url(base + WELL_KNOWN);
  return site;
}

/** Writes `files` into `folder`. */
export function save(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const target = path.join(folder, name.endsWith('/') ? `${name}index.html` : name);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    if (content !== undefined) fs.writeFileSync(target, content);
  }
  return folder;
}
