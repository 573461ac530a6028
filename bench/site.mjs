// `toolpage build` and its search beside Pagefind, on the Rust toolchain's own docs.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Mcp } from './lib/mcp.mjs';
import { withRun } from './lib/run.mjs';
import { median } from './lib/sampling.mjs';
import { TOOLPAGE } from './lib/toolpage.mjs';
import { ENGINES } from './site/engines.mjs';
import { knownItems } from './site/queries.mjs';
import { serveCounting } from './site/server.mjs';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: 'book,std,core' },
    runs: { type: 'string', default: '3' },
    seed: { type: 'string', default: '2' },
    queries: { type: 'string', default: '100' },
  },
});
const DOCS = path.join(
  execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).trim(),
  'share/doc/rust/html',
);
const FIRST_SEARCHES = 9;

/** Builds a fresh copy of the site. */
function build(engine, source, folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  execFileSync('cp', ['-r', source, folder]);
  execFileSync('sync');
  const begin = performance.now();
  const { status, stderr } = spawnSync('time', ['-f', '%M', ...engine.build(TOOLPAGE, folder)], {
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  return {
    seconds: (performance.now() - begin) / 1000,
    mebibytes: Number(stderr.trim().split('\n').at(-1)) / 1024,
  };
}

async function search(engine, run, folder, queries) {
  const site = await serveCounting(folder, engine.page(folder));
  const searcher = engine.searcher(TOOLPAGE, run, site, folder);
  const bytes = [];
  for (let turn = 0; turn < FIRST_SEARCHES; turn++) {
    site.bytes = 0;
    await searcher.first(queries[Math.floor((turn * queries.length) / FIRST_SEARCHES)].query);
    bytes.push(site.bytes);
  }
  const ranks = {};
  for (const { kind, query, url } of queries) {
    const place = (await searcher.urls(query)).indexOf(url) + 1;
    ranks[kind] = [...(ranks[kind] ?? []), place && 1 / place];
  }
  site.close();
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const byKind = Object.entries(ranks).map(([kind, values]) => [
    `mean reciprocal rank, ${kind}`,
    mean(values),
  ]);
  return { 'first search (kB)': median(bytes) / 1000, ...Object.fromEntries(byKind) };
}

/** From spawning an MCP server on the manifest to its first result. */
async function withNoBrowser(run, folder, queries) {
  const site = await serveCounting(folder, '');
  const [times, peaks] = [[], []];
  for (const { query } of queries.filter((_, place) => place % 10 === 0)) {
    const begin = performance.now();
    const mcp = new Mcp(run.spawn([TOOLPAGE, 'mcp', `${site.origin}/toolpage/manifest.json`]));
    await mcp.initialize();
    await mcp.listTools();
    if ((await mcp.callTool('search_site', { query })).isError) throw new Error(`no result for ${query}`);
    times.push(performance.now() - begin);
    peaks.push(
      Number(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${mcp.child.pid}/status`, 'utf8'))[1]) / 1024,
    );
    mcp.child.stdin.end();
  }
  site.close();
  return {
    'no browser, spawn to first result (ms)': median(times),
    'no browser, peak memory (MiB)': median(peaks),
  };
}

for (const name of flags.only.split(',')) {
  const source = path.join(DOCS, name);
  const queries = knownItems(source, Number(flags.seed), Number(flags.queries));
  const figures = await withRun(async (run) => {
    const builds = { toolpage: [], pagefind: [] };
    for (let round = 0; round < Number(flags.runs); round++) {
      for (const [key, engine] of Object.entries(ENGINES))
        builds[key].push(build(engine, source, path.join(run.dir, key)));
    }
    const all = {};
    for (const [key, engine] of Object.entries(ENGINES)) {
      all[key] = {
        'build (s)': median(builds[key].map(({ seconds }) => seconds)),
        'build, peak memory (MiB)': median(builds[key].map(({ mebibytes }) => mebibytes)),
        ...(await search(engine, run, path.join(run.dir, key), queries)),
      };
    }
    Object.assign(all.toolpage, await withNoBrowser(run, path.join(run.dir, 'toolpage'), queries));
    return all;
  });
  console.log(`\n| ${name} | toolpage | pagefind |\n| --- | ---: | ---: |`);
  const cell = (figure) => (figure === undefined ? '-' : Number(figure.toPrecision(3)));
  for (const [label, ours] of Object.entries(figures.toolpage)) {
    console.log(`| ${label} | ${cell(ours)} | ${cell(figures.pagefind[label])} |`);
  }
}
