// How each engine builds a site and searches it. Both search in Chromium, as a tool of an otherwise empty page.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { CHROME, FLAGS } from '../lib/chrome.mjs';

const RESULTS = 10;
const PAGEFIND = path.join(
  import.meta.dirname,
  `../node_modules/@pagefind/${process.platform}-${process.arch}/bin/pagefind_extended`,
);
const BROWSER = ['--browser', CHROME, `--browser-arg=${FLAGS.find((flag) => flag.includes('resolver'))}`];

/** `first` searches from a cold browser and shows ten results. `urls` only ranks. */
function searcher(rankingTool, toUrls) {
  return (toolpage, run, site, folder) => {
    const command = async (...args) =>
      JSON.parse(await run.exec([toolpage, ...args, '--json', '--timeout=55']));
    const address = `${site.origin}/search`;
    let page;
    return {
      first: (query) => command('call', address, 'search_site', `query=${query}`, ...BROWSER),
      async urls(query) {
        page ??= (await command('open', address, ...BROWSER)).page;
        return toUrls((await command('call', page, rankingTool, `query=${query}`)).value, folder);
      },
    };
  };
}

export const ENGINES = {
  toolpage: {
    build: (toolpage, folder) => [toolpage, 'build', folder],
    page(folder) {
      const loader = fs.readdirSync(path.join(folder, 'toolpage')).find((name) => name.startsWith('loader-'));
      return `<script defer src="/toolpage/${loader}"></script>`;
    },
    searcher: searcher('search_site', ({ items }) => items.map(({ url }) => url)),
  },
  pagefind: {
    // Told where the content is, which Toolpage works out for itself.
    build: (_, folder) => [PAGEFIND, '--silent', '--site', folder, '--root-selector', 'main'],
    page: () => `<script>
      const best = async (query) => (await (await import('/pagefind/pagefind.js')).search(query)).results.slice(0, ${RESULTS});
      const tool = (name, show) => document.modelContext.registerTool({
        name, description: name, execute: async ({ query }) => Promise.all((await best(query)).map(show)),
      });
      tool('search_site', async (result) => (await result.data()).excerpt);
      tool('rank', (result) => result.id);
    </script>`,
    searcher: searcher('rank', (ids, folder) =>
      ids.map((id) => {
        const fragment = gunzipSync(
          fs.readFileSync(path.join(folder, `pagefind/fragment/${id}.pf_fragment`)),
        );
        return JSON.parse(fragment.subarray(fragment.indexOf('{'))).url;
      }),
    ),
  },
};
