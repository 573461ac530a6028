// Known-item queries: each is drawn from text that only one page has, and a search should put that page first.
import fs from 'node:fs';
import path from 'node:path';

export function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const wordsOf = (html) =>
  html
    .replace(/<button.*?<\/button>|<wbr>/gs, '')
    .replace(/<[^>]*>|&#?\w+;/g, ' ')
    .match(/\p{L}[\p{L}\d_’']*/gu) ?? [];
const passages = (html, pattern) => [...html.matchAll(pattern)].map((match) => wordsOf(match[1]).join(' '));

/** Ways to remember a page: its heading, four words in a row, or three longer words from one paragraph. */
const KINDS = {
  title: { from: 'titles', draw: (words) => words.slice(0, 8) },
  phrase: { from: 'paragraphs', draw: (words, random) => words.splice(random(words.length - 3), 4) },
  keywords: {
    from: 'paragraphs',
    draw(words, random) {
      const long = [...new Set(words)].filter((word) => word.length > 4);
      return long.length < 3 ? [] : [0, 1, 2].flatMap(() => long.splice(random(long.length), 1));
    },
  },
};

function readPages(folder) {
  const files = fs.readdirSync(folder, { recursive: true }).filter((name) => /(?<!404)\.html$/.test(name));
  return files.sort().flatMap((file) => {
    const html = fs.readFileSync(path.join(folder, file), 'utf8');
    if (/http-equiv="refresh"|content="noindex/.test(html)) return [];
    const main = html.slice(html.indexOf('<main'), html.lastIndexOf('</main>'));
    return {
      url: `/${file.replace(/(^|\/)index\.html$/, '$1')}`,
      titles: passages(main, /<h[12]\b[^>]*>(.*?)<\/h[12]>/gs).slice(0, 1),
      paragraphs: passages(main, /<p>(.*?)<\/p>/gs).filter((text) => text.split(' ').length >= 8),
    };
  });
}

/** `count` queries of each kind, as `{kind, query, url}`. */
export function knownItems(folder, seed, count) {
  const [pages, random, holders, queries] = [readPages(folder), seeded(seed), new Map(), []];
  for (const { titles, paragraphs } of pages) {
    for (const text of new Set([...titles, ...paragraphs])) holders.set(text, (holders.get(text) ?? 0) + 1);
  }
  for (const [kind, { from, draw }] of Object.entries(KINDS)) {
    const candidates = pages
      .map((page) => ({ url: page.url, texts: page[from].filter((text) => text && holders.get(text) === 1) }))
      .filter(({ texts }) => texts.length);
    for (let drawn = 0; drawn < count;) {
      const { url, texts } = candidates[random(candidates.length)];
      const words = draw(texts[random(texts.length)].split(' '), random);
      if (!words.length) continue;
      queries.push({ kind, query: words.join(' '), url });
      drawn++;
    }
  }
  return queries;
}
