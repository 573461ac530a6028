// A site author's folder: sources, a config and a built site.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { user } from './toolpage.mjs';

export const page = (body = '<p>Hello.</p>') =>
  `<!doctype html><html lang="en"><head><title>Home</title></head><body><main>${body}</main></body></html>`;

/** A user whose folder holds `files`, by path. */
export function author(t, files) {
  const me = user(t);
  const write = (name, content) => {
    fs.mkdirSync(path.dirname(path.join(me.dir, name)), { recursive: true });
    fs.writeFileSync(path.join(me.dir, name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { ...me, write, read: (name) => fs.readFileSync(path.join(me.dir, name), 'utf8') };
}

export const article = (title, body, { language = 'en', head = '' } = {}) =>
  `<!doctype html><html lang="${language}"><head><meta charset="utf-8"><title>${title}</title>${head}</head>
  <body><nav><a href="/">Menu</a></nav><main><h1>${title}</h1>${body}</main><footer>Footnotice</footer></body></html>`;

/** Every file under `folder`, by path, as bytes. */
export function filesOf(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).sort();
  const files = names.filter((name) => fs.lstatSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(folder, name))]));
}

/** An author who has built `pages` in `dist`, and can call its tools with no browser. */
export async function built(t, pages, others = {}) {
  const inDist = Object.entries(pages).map(([name, content]) => [`dist/${name}`, content]);
  const me = author(t, { ...Object.fromEntries(inDist), ...others });
  const build = (...flags) => me.json('build', 'dist', ...flags);
  const report = await build();
  assert.equal(report.code, 0, report.error);
  const call = (tool, input = {}) =>
    me.json('call', 'dist', tool, '--input', JSON.stringify(input), '--no-browser');
  const found = async (query, extra) =>
    (await call('search_site', { query, ...extra })).value.items.map(({ url }) => url);
  return { ...me, build, report, call, found, files: () => filesOf(path.join(me.dir, 'dist')) };
}
