// The pages and sites that are measured, generated from a seed and served on loopback.
import fs from 'node:fs';
import path from 'node:path';
import { serve } from '../lib/server.mjs';
import { TOOLPAGE } from '../lib/toolpage.mjs';
import { seeded } from '../site/queries.mjs';

const page = (title, body) =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>
<link rel="icon" href="data:,"></head><body>${body}</body></html>`;

export const range = (count) => Array.from({ length: count }, (_, index) => index);

const RECORDS_CONFIG = `[collections.goods]
from = "goods.json"
sort = "price"

[tools.find_goods]
description = "Finds goods by a word in their name."
collection = "goods"
fields = ["id", "name", "price", "about"]
params.name = { description = "A word.", match = "contains" }
`;

export class Content {
  #sites = new Map();
  #servers = [];

  constructor(run, seed) {
    this.run = run;
    this.random = seeded(seed);
    const letters = (set) => set[this.random(set.length)];
    const syllable = () => letters('bcdfghklmnprstvz') + letters('aeiou');
    this.vocabulary = range(30_000).map(() =>
      range(2 + this.random(3))
        .map(syllable)
        .join(''),
    );
    run.site.mounts['/'] = run.dir;
  }

  /** As in real text, a few words are common and most are rare. */
  words(count) {
    const word = () => this.vocabulary[Math.floor(this.vocabulary.length ** (this.random(1e6) / 1e6)) - 1];
    return range(count).map(word).join(' ');
  }

  /** Writes a page, and gives its address. */
  publish(name, body) {
    fs.writeFileSync(path.join(this.run.dir, name), page(name, body));
    return `${this.run.site.origin}/${name}`;
  }

  /** A page with one tool that runs `execute`, and `others` more that only take up room. */
  withTool(execute, others = 0) {
    const text = (words) => ({ type: 'string', description: this.words(words) });
    const definitions = range(others + 1).map((index) => ({
      name: index ? `${this.words(2).replace(' ', '_')}_${index}` : 'work',
      description: this.words(16),
      inputSchema: { type: 'object', properties: { text: text(6), [`${this.words(1)}_id`]: text(5) } },
    }));
    return this.publish(
      'tools.html',
      `<script>for (const tool of ${JSON.stringify(definitions)})
  document.modelContext.registerTool({ ...tool, execute: ${execute} })</script>`,
    );
  }

  /** A page whose form `work` has text controls `field0` and on. */
  withForm(controls, attributes) {
    const control = (index) => `<label>${this.words(3)} <input name="field${index}"></label>`;
    return this.publish(
      'form.html',
      `<form toolname="work" tooldescription="${this.words(12)}" toolautosubmit ${attributes}>
${range(controls).map(control).join('\n')}<button>Send</button></form>
<script type="application/ld+json">{"arrived": true}</script>`,
    );
  }

  /** A folder of articles of about 600 words, each with a title that no other has. */
  writeArticles(folder, count) {
    const titles = range(count).map((index) => `${this.words(3)} n${index}`);
    for (const [index, title] of titles.entries()) {
      const file = path.join(folder, index ? `part-${index % 50}/article-${index}.html` : 'index.html');
      const sections = range(6).map(() => `<h2>${this.words(3)}</h2><p>${this.words(100)}</p>`);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, page(title, `<main><h1>${title}</h1>${sections.join('\n')}</main>`));
    }
    return titles;
  }

  /** A one-page site, and beside it the config of a collection. */
  writeRecords(folder, count) {
    const goods = range(count).map((id) => ({
      id,
      name: `${this.words(2)} n${id}x`,
      price: this.random(100_000) / 100,
      about: this.words(20),
    }));
    this.writeArticles(folder, 1);
    fs.mkdirSync(`${folder}-source`, { recursive: true });
    fs.writeFileSync(`${folder}-source/goods.json`, JSON.stringify(goods));
    fs.writeFileSync(`${folder}-source/toolpage.toml`, RECORDS_CONFIG);
    return ['--config', `${folder}-source/toolpage.toml`];
  }

  /** Serves a folder at an origin of its own. */
  async origin(folder) {
    const server = await serve();
    server.mounts['/'] = folder;
    this.#servers.push(server);
    return server.origin;
  }

  /** A built site of `count` articles or records, made once. */
  async site(kind, count) {
    const folder = path.join(this.run.dir, `${kind}-${count}`);
    if (!this.#sites.has(folder)) {
      const titles = kind === 'articles' && this.writeArticles(folder, count);
      await this.run.exec([TOOLPAGE, 'build', folder, ...(titles ? [] : this.writeRecords(folder, count))]);
      const origin = await this.origin(folder);
      const [home, manifest] = [`${origin}/index.html`, `${origin}/toolpage/manifest.json`];
      this.#sites.set(folder, { folder, titles, home, manifest });
    }
    return this.#sites.get(folder);
  }

  close() {
    for (const server of this.#servers) server.close();
  }
}
