// What the polyfill costs: its size, and its share of a page that replaces 10,000 nodes a second.
// Usage: node bench/polyfill.mjs
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { serve } from '../tests/lib/site.mjs';
import { visit } from '../tests/polyfill/lib/browsers.mjs';
import { assetPath, BUILDS } from '../tests/polyfill/lib/routes.mjs';

const ROUNDS = 5;
const sources = Object.fromEntries(BUILDS.map((name) => [name, fs.readFileSync(assetPath(name))]));
// The suite's copy. The relay brings an older one into this folder.
const { resolve } = createRequire(new URL('../package.json', import.meta.url));
sources['mcp-b.js'] = fs.readFileSync(resolve('@mcp-b/webmcp-polyfill/iife'));

/** Runs in the page. Times ten seconds' worth of changes, delivered back to back as 500 tasks of 200 nodes. */
async function churn() {
  const { port1, port2 } = new MessageChannel();
  const turn = () =>
    new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
  const feed = document.querySelector('ul');
  const row = '<li><b>Name</b><i>Value</i></li>';
  feed.innerHTML = row.repeat(2000);
  await document.modelContext?.getTools();
  const start = performance.now();
  for (let batch = 0; batch < 500; batch++) {
    for (let index = 0; index < 40; index++) {
      feed.firstChild.remove();
      feed.insertAdjacentHTML('beforeend', row);
    }
    await turn();
  }
  await document.modelContext?.getTools();
  return (performance.now() - start) / 10;
}

/** Runs in the top page. Each measurement has a frame of its own, and contenders take turns. */
async function conduct(contenders, rounds) {
  const times = Object.fromEntries(contenders.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const name of contenders) {
      const frame = Object.assign(document.createElement('iframe'), { src: `/with/${name}` });
      await new Promise((resolve) => document.body.appendChild(frame).addEventListener('load', resolve));
      times[name].push(await frame.contentWindow.churn().catch(() => null));
      frame.remove();
    }
  }
  await fetch('/signal/times', { method: 'POST', body: JSON.stringify(times) });
}

const contenders = ['nothing', 'polyfill.js', 'mcp-b.js'];
const routes = { '/': `<body><script>(${conduct})(${JSON.stringify(contenders)}, ${ROUNDS})</script>` };
for (const name of contenders) {
  routes[`/${name}`] = (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(sources[name]);
  // The list is hidden so that layout, which no polyfill touches, does not drown the difference.
  routes[`/with/${name}`] = `<!doctype html><script src="/${name}"></script>
    <form toolname="search" tooldescription="Searches."><label>Query <input name="q"></label><button></button></form>
    <ul hidden></ul><script>${churn}</script>`;
}

console.table(
  Object.entries(sources).map(([file, source]) => ({
    file,
    bytes: source.length,
    gzipped: gzipSync(source, { level: 9 }).length,
  })),
);
console.log(`Milliseconds of work for each 10,000 nodes replaced, median of ${ROUNDS}:`);
for (const browser of ['chromium', 'firefox']) {
  let close;
  const site = await serve(
    {
      after: (cleanup) => {
        close = cleanup;
      },
    },
    routes,
  );
  const times = JSON.parse((await visit(browser, site.url(), site.requested('/signal/times'))).body);
  close();
  const median = (values) => values.sort((a, b) => a - b)[ROUNDS >> 1]?.toFixed(1) ?? 'failed';
  console.log(browser, contenders.map((name) => `${name} ${median(times[name])}`).join(', '));
}
