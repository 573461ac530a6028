// Rewrites crates/toolpage/hot-code.ld from the functions that an MCP server runs for the main job.
// A stale list costs only memory. Needs Linux, valgrind and Chromium.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { contenders } from '../bench/contenders.mjs';
import { withRun } from '../bench/lib/run.mjs';
import { mustSucceed, start } from '../bench/lib/session.mjs';

const root = path.join(import.meta.dirname, '..');
const build = ['rustc', '--release', '-p', 'toolpage', '--bin', 'toolpage', '--', '-C', 'strip=none'];
execFileSync('cargo', build, { cwd: root, stdio: 'inherit' });
process.env.TOOLPAGE = path.join(root, 'target/release/toolpage');

const profile = await withRun(async (run) => {
  const valgrind = ['valgrind', '--tool=callgrind', '--demangle=no', '--compress-strings=no'];
  const command = () => [...valgrind, ...contenders.toolpage.command(run)];
  const session = await start({ ...contenders.toolpage, command }, run);
  await session.open(`${run.site.origin}/bench.html`);
  for (let round = 0; round < 300; round++) {
    mustSucceed(await session.call('add_to_cart', { product: 'mug', count: round }));
  }
  await Promise.all([session.call('cart_total'), session.call('blob', { bytes: 1e6 })]);
  const { child } = session.mcp;
  child.stdin.end();
  await once(child, 'close');
  return fs.readFileSync(path.join(run.dir, `callgrind.out.${child.pid}`), 'utf8');
});

// A symbol's hashes change from build to build, so they become wildcards.
const pattern = (symbol) => `${symbol.replace(/17h[0-9a-f]{16}E.*/, '').replace(/Cs[0-9A-Za-z]+_/g, '*')}*`;
const symbols = [...profile.matchAll(/^c?fn=(_(?:ZN|R)[^'\s]+)/gm)].map(([, symbol]) => pattern(symbol));
const sections = [...new Set(symbols)].sort().map((symbol) => `*(.text*.${symbol})`);
fs.writeFileSync(
  path.join(root, 'crates/toolpage/hot-code.ld'),
  `/* Written by scripts/order-code.mjs. */
SECTIONS { .text.hot : {
*(.text .text.main .text.startup*)
${sections.join('\n')}
} } INSERT BEFORE .text;
`,
);
