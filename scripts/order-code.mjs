// Rewrites crates/toolpage/hot-code.ld from the functions that an MCP server runs for the main job.
// A stale list costs only memory. Needs Linux, valgrind and Chromium.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { contenders } from '../bench/contenders.mjs';
import { withRun } from '../bench/lib/run.mjs';
import { mustSucceed, start } from '../bench/lib/session.mjs';
import { TOOLPAGE } from '../bench/lib/toolpage.mjs';

const root = path.join(import.meta.dirname, '..');
const MAP = `${TOOLPAGE}.map`;
// A binary that is named has to have its symbols, and its linker's map beside it.
if (!process.env.TOOLPAGE) {
  const build = 'rustc --release -p toolpage --bin toolpage -- -Cstrip=none'.split(' ');
  execFileSync('cargo', [...build, `-Clink-arg=-Wl,-Map=${MAP}`], { cwd: root, stdio: 'inherit' });
}

/** The symbols that run while a server does `job`. */
const symbolsOf = (job) =>
  withRun(async (run) => {
    const valgrind = ['valgrind', '--tool=callgrind', '--demangle=no', '--compress-strings=no'];
    const command = () => [...valgrind, ...contenders.toolpage.command(run)];
    const session = await start({ ...contenders.toolpage, command }, run);
    await job(session, run);
    const { child } = session.mcp;
    child.stdin.end();
    await once(child, 'close');
    const profile = fs.readFileSync(path.join(run.dir, `callgrind.out.${child.pid}`), 'utf8');
    return [...profile.matchAll(/^c?fn=(_R[^'\s]+)/gm)].map(([, symbol]) => symbol).sort();
  });

async function inBrowser(session, run) {
  // Valgrind is slow at first, and which events the host has to wait for depends on its speed.
  for (let round = 0; round < 10; round++) {
    await session.open(`${run.site.origin}/bench.html`);
    await session.mcp.callTool('close');
  }
  await session.open(`${run.site.origin}/bench.html`);
  for (let round = 0; round < 300; round++) {
    mustSucceed(await session.call('add_to_cart', { product: 'mug', count: round }));
  }
  await Promise.all([session.call('cart_total'), session.call('blob', { bytes: 1e6 })]);
}

async function withNoBrowser(session, run) {
  run.site.mounts['/'] = path.join(run.dir, 'site');
  fs.cpSync(path.join(root, 'examples/conference/site'), run.site.mounts['/'], { recursive: true });
  await run.exec([TOOLPAGE, 'build', run.site.mounts['/']]);
  await session.open(`${run.site.origin}/toolpage/manifest.json`);
  mustSucceed(await session.call('search_site', { query: 'talks by the sea' }));
}

const found = fs.readFileSync(MAP, 'utf8').matchAll(/\.text\.(?:unlikely\.)?(_R[^)\s]+)/g);
const sections = new Map([...found].map(([section, symbol]) => [symbol, section]));
const symbols = [...(await symbolsOf(inBrowser)), ...(await symbolsOf(withNoBrowser))];
// Valgrind has no pidfd, and under it the host is too slow ever to give up on a request to the browser.
const unseen = [...sections.keys()].filter((symbol) => /pidfd|drop_glue.*4Link7request/.test(symbol));
const hot = [...unseen, ...symbols].flatMap((symbol) => sections.get(symbol) ?? []);

// A crate's hash changes with the compiler and with where its source came from, and moves the back-references.
const unstable = /(Cs[0-9A-Za-z]{9,11}_|B[0-9A-Za-z]{1,2}_|\.\d+$)+/g;
const patterns = new Set(hot.map((section) => `${section}.0`.replace(unstable, '*')));
fs.writeFileSync(
  path.join(root, 'crates/toolpage/hot-code.ld'),
  `/* Written by scripts/order-code.mjs. */
SECTIONS { .text.hot : {
*(.text .text.main .text.startup* .text.__*ti3)
${[...patterns].map((pattern) => `*(${pattern})`).join('\n')}
} } INSERT BEFORE .text;
SECTIONS { .rodata.cold : { *(.rodata.*encoding_rs* .rodata.ecp_* .rodata.ring_*) } } INSERT AFTER .eh_frame;
`,
);
