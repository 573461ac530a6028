// What is timed through each interface. `prepare` opens what it needs, and gives a step that returns its milliseconds.
import assert from 'node:assert/strict';
import { range } from './content.mjs';

const SHOUT = 'async ({ text }) => text.toUpperCase()';
const ANSWERING = `onsubmit="event.preventDefault(); event.respondWith(Promise.resolve(this.field0.value.toUpperCase()))"`;
const SIZES = { '10 bytes': 10, '200 kB': 2e5, '2 MB': 2e6, '20 MB': 2e7 };

export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Opens `urls`, and calls `tool` on each in turn. `ask(turn)` gives an input and a check of its value. */
async function calling(client, urls, ask, tool = 'work') {
  const pages = [];
  for (const url of urls) pages.push((await client.open(url)).page);
  return async (turn) => {
    const [input, isRight] = ask(turn);
    const { ms, value } = await client.call(pages[turn % pages.length], tool, input);
    assert.ok(isRight(value), 'the value is wrong');
    return ms;
  };
}

const shouting = (turn) => [{ text: `ping ${turn}` }, (value) => value === `PING ${turn}`];

const opening = (client, url, tools) => async () => {
  const { ms, page, count } = await client.open(url, tools);
  assert.equal(count, tools);
  await client.close(page);
  return ms;
};

const opens = [1, 100, 1000].map((tools) => ({
  name: `Open a page with ${counted(tools, 'tool')}`,
  prepare: (client, content) => opening(client, content.withTool(SHOUT, tools - 1), tools),
}));

const scriptCalls = [1, 100, 1000].map((tools) => ({
  name: `Script call, among ${counted(tools, 'tool')}`,
  prepare: (client, content) => calling(client, [content.withTool(SHOUT, tools - 1)], shouting),
}));

const manyPages = [5, 50].map((pages) => ({
  name: `Script call, across ${counted(pages, 'page')}`,
  needs: ['pages'],
  prepare: (client, content) => calling(client, Array(pages).fill(content.withTool(SHOUT)), shouting),
}));

const formCalls = [10, 100].map((controls) => ({
  name: `Form call, ${counted(controls, 'control')}`,
  prepare: (client, content) =>
    calling(client, [content.withForm(controls, ANSWERING)], (turn) => [
      Object.fromEntries(range(controls).map((index) => [`field${index}`, `ping ${turn}`])),
      shouting(turn)[1],
    ]),
}));

const navigating = [
  {
    name: 'Navigating call, by form',
    needs: ['navigation'],
    prepare: (client, content) =>
      calling(client, [content.withForm(3, 'method="post"')], (turn) => [
        { field0: `ping ${turn}` },
        (value) => value[0].arrived,
      ]),
  },
  {
    name: 'Navigating call, by script',
    needs: ['navigation'],
    prepare(client, content) {
      const url = content.withTool(
        `async ({ text }) => { location.search = text; return text.toUpperCase() }`,
      );
      return calling(client, [url], shouting);
    },
  },
];

const textResults = Object.entries(SIZES).map(([size, bytes]) => ({
  name: `Text result, ${size}`,
  prepare(client, content) {
    const text = content.words(2000).padEnd(1e4).slice(0, Math.min(bytes, 1e4));
    const url = content.withTool(`async () => '${text}'.repeat(${bytes / text.length})`);
    return calling(client, [url], () => [{}, (value) => value.length === bytes && value.endsWith(text)]);
  },
}));

const jsonResults = Object.entries(SIZES)
  .slice(1)
  .map(([size, bytes]) => ({
    name: `JSON result, ${size}`,
    prepare(client, content) {
      const record = JSON.stringify({
        name: content.words(4),
        price: 12.5,
        tags: content.words(3).split(' '),
      });
      const count = Math.round(bytes / (record.length + 12));
      const url = content.withTool(
        `((all) => async () => all)(Array.from({ length: ${count} }, (_, id) => ({ id, ...${record} })))`,
      );
      return calling(client, [url], () => [{}, (value) => value.at(-1).id === count - 1]);
    },
  }));

const inputs = Object.entries(SIZES)
  .slice(1, 3)
  .map(([size, bytes]) => ({
    name: `Input, ${size}`,
    prepare(client, content) {
      const text = content.words(bytes / 4).slice(0, bytes);
      const url = content.withTool('async ({ text }) => ({ length: text.length })');
      return calling(client, [url], () => [{ text }, (value) => value.length === bytes]);
    },
  }));

const builtSites = [
  ['in a page', 'home', 'sites'],
  ['with no browser', 'manifest', 'no browser'],
].flatMap(([where, entrance, need]) => [
  ...[500, 5000].map((count) => ({
    name: `Search ${counted(count, 'page')} ${where}`,
    needs: [need],
    async prepare(client, content) {
      const site = await content.site('articles', count);
      const ask = () => {
        const query = site.titles[content.random(count)];
        return [{ query }, ({ items }) => items[0].title === query];
      };
      return calling(client, [site[entrance]], ask, 'search_site');
    },
  })),
  ...[1000, 10_000].map((count) => ({
    name: `Filter ${counted(count, 'record')} ${where}`,
    needs: [need],
    async prepare(client, content) {
      const site = await content.site('records', count);
      const ask = () => {
        const id = content.random(count);
        return [{ name: `n${id}x` }, ({ items }) => items[0].id === id];
      };
      return calling(client, [site[entrance]], ask, 'find_goods');
    },
  })),
]);

const discover = {
  name: 'Discover a site',
  needs: ['no browser'],
  async prepare(client, content) {
    const { home } = await content.site('articles', 500);
    return async () => {
      const { ms, text } = await client.discover(home);
      assert.match(text, /search_site/);
      return ms;
    };
  },
};

export const WORKLOADS = [
  opens,
  scriptCalls,
  manyPages,
  formCalls,
  navigating,
  textResults,
  jsonResults,
  inputs,
  builtSites,
  discover,
].flat();
