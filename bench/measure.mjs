// One cold start of one contender, and everything measured on it. Every result is checked.
import { textOf } from './lib/mcp.mjs';
import { withRun } from './lib/run.mjs';
import { median, quantile, sample } from './lib/sampling.mjs';
import { mustSucceed, start } from './lib/session.mjs';

const CALLS = 300;
const IN_FLIGHT = 32;
const MEGABYTE = 'x'.repeat(1_000_000);

function check(text, expected) {
  if (!text.includes(expected))
    throw new Error(`expected "${expected.slice(0, 40)}" in: ${text.slice(0, 300)}`);
}

let serial = 0;
const nextText = () => `ping-${++serial}-end`;

async function measureServer(contender, run, budgetMs) {
  const out = {};
  const begin = performance.now();
  const session = await start(contender, run);
  out.readyMs = performance.now() - begin;
  const { mcp } = session;
  out.listBytes = mcp?.definitionBytes;

  const call = async (name, args, expected) =>
    check(textOf(mustSucceed(await session.call(name, args))), expected);
  const echo = (text = nextText()) => call('echo', { text }, text.toUpperCase());

  await session.open(`${run.site.origin}/bench.html`);
  await session.discover();
  await call('search', { query: 'mug' }, 'Found mug at 12 EUR');
  out.coldMs = performance.now() - begin;
  await call('add_to_cart', { product: 'mug', count: 3 }, 'Added 3 x mug');
  await call('cart_total', {}, 'Total 36 EUR');
  out.taskBytes = mcp && mcp.textBytes + mcp.definitionBytes - out.listBytes;

  await sample(echo, { count: 30, budgetMs: 1000 }); // warm-up
  const { times } = await sample(echo, { count: CALLS, budgetMs });
  Object.assign(
    out,
    { p50Ms: quantile(times, 0.5), p99Ms: quantile(times, 0.99), calls: times.length },
    run.memory(),
  );
  out.perSecond = (await sample(echo, { count: CALLS, budgetMs, lanes: IN_FLIGHT })).perSecond;

  const blob = () => call('blob', { bytes: MEGABYTE.length }, MEGABYTE);
  try {
    out.megabyteMs = median((await sample(blob, { count: 5, budgetMs })).times);
  } catch (error) {
    out.note = `1 MB result failed: ${error.message}`; // a size limit does not void the other figures
  }
  return out;
}

async function measureCli(cli, run, budgetMs) {
  for (const argv of cli.open(run, `${run.site.origin}/bench.html`)) await run.exec(argv);
  const echo = async (text = nextText()) =>
    check(await run.exec(cli.call('echo', { text })), text.toUpperCase());
  await echo();
  return { cliMs: median((await sample(echo, { count: 9, budgetMs })).times) };
}

export async function measure(contender, budgetMs) {
  const server = await withRun((run) => measureServer(contender, run, budgetMs));
  const cli = contender.cli && (await withRun((run) => measureCli(contender.cli, run, budgetMs)));
  return { ...server, ...cli };
}
