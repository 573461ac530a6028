// A site author's folder: sources, a config and a built site.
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
