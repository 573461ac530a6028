// Puts each contender through awkward cases and prints what an agent would see. Nothing is graded.
// Usage: node stress.mjs [--only a,b] [--case x,y] [--wait seconds]
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { contenders, select } from './contenders.mjs';
import { textOf } from './lib/mcp.mjs';
import { withRun } from './lib/run.mjs';
import { start } from './lib/session.mjs';

const { values: flags } = parseArgs({
  options: { only: { type: 'string' }, case: { type: 'string' }, wait: { type: 'string', default: '35' } },
});

const LONG = 'n'.repeat(128);
const mainBrowser = (run) =>
  run
    .processes()
    .find((p) => p.browser && p.command.includes('--remote-debugging') && !p.command.includes('--type='));
const renderers = (run) => run.processes().filter((p) => p.command.includes('--type=renderer'));
const calls =
  (...names) =>
  async ({ call }) => {
    for (const name of names) await call(name);
  };

const killDuringCall =
  (victims) =>
  async ({ call, run, reopen }) => {
    const pending = call('hang');
    await sleep(700);
    for (const { pid } of victims(run)) process.kill(pid, 'SIGKILL');
    await pending;
    await call('ping');
    await reopen();
    await call('ping');
  };

const endServer =
  (end) =>
  async ({ mcp, run, log }) => {
    end(mcp.child);
    await sleep(4000);
    const left = run.processes();
    log(
      `after 4 s: ${left.filter((p) => p.browser).length} browser and ${left.filter((p) => !p.browser).length} host processes`,
    );
  };

// name: [mode of fixtures/stress.html, steps]
const CASES = {
  results: [
    'common',
    async ({ call }) => {
      for (const name of ['ping', 'throws', 'mcp_error', 'picture', 'pay', 'reviews', 'typed'])
        await call(name);
      await call('typed', { n: 'seven' });
    },
  ],
  hang: ['common', ({ call }) => Promise.all([call('hang'), sleep(500).then(() => call('ping'))])],
  cancel: [
    'common',
    async ({ call, mcp }) => {
      const pending = call('hang');
      await sleep(700);
      mcp.send({ method: 'notifications/cancelled', params: { requestId: mcp.lastId } });
      await sleep(700);
      await Promise.all([call('was_aborted'), pending]);
    },
  ],
  navigate: [
    'common',
    async ({ call }) => {
      await call('leave');
      await call('echo', { text: 'next page' });
    },
  ],
  alert: ['common', calls('alerts', 'ping')],
  confirm: ['common', calls('confirms', 'ping')],
  huge: ['common', calls('blob', 'ping')],
  late: [
    'late',
    async ({ call, mcp, log }) => {
      const before = mcp.listChanges;
      await sleep(3500);
      log(
        `list_changed: ${mcp.listChanges - before}; listed: ${(await mcp.listTools()).some((t) => /(^|_)late$/.test(t.name))}`,
      );
      await call('late');
    },
  ],
  many: [
    'many',
    async ({ call, mcp, log }) => {
      await sleep(2000);
      log(
        `${(await mcp.listTools()).length} MCP tools, ${mcp.listChanges} list_changed, ${mcp.textBytes} B of replies`,
      );
      await call('t999');
    },
  ],
  twins: ['twins', calls('twin')],
  cross: [
    'cross',
    async ({ call }) => {
      await sleep(1000);
      await call('guest');
    },
  ],
  names: ['names', calls('cart.add', 'cart_add', LONG)],
  schemas: ['schemas', calls('refused', 'bad_type', 'bad_props', 'ping')],
  legacy: ['legacy', calls('old')],
  concurrent: [
    'common',
    async ({ session, log }) => {
      const begin = performance.now();
      const one = (n) =>
        session.call('slow', { n }).then(
          (r) => textOf(r).includes(`slow-${n}-done`),
          () => false,
        );
      const good = (await Promise.all(Array.from({ length: 50 }, (_, n) => one(n)))).filter(Boolean).length;
      log(`${good}/50 calls of 200 ms correct in ${Math.round(performance.now() - begin)} ms`);
    },
  ],
  'kill-renderer': ['common', killDuringCall(renderers)],
  'kill-browser': ['common', killDuringCall((run) => [mainBrowser(run)])],
  'kill-server': ['common', endServer((child) => child.kill('SIGKILL'))],
  'close-stdin': ['common', endServer((child) => child.stdin.end())],
};

function brief(result) {
  const text = textOf(result ?? {});
  const types = result?.content?.map((part) => part.type).join('+');
  return `${result?.isError ? 'isError' : 'ok'} [${types}, ${text.length} B] ${text.slice(0, 1500).replace(/\s+/g, ' ')}`;
}

async function play(name, title) {
  const [mode, steps] = CASES[title];
  const log = (line) => console.log(`${title} | ${name} | ${line}`);
  const timed = async (label, action) => {
    const begin = performance.now();
    const outcome = await action().then(brief, (error) => `FAILED ${error.message.replace(/\s+/g, ' ')}`);
    log(`${label} (${Math.round(performance.now() - begin)} ms): ${outcome}`);
  };
  await withRun(async (run) => {
    const session = await start(contenders[name], run);
    const url = `${run.site.origin}/stress.html?${mode}`;
    const { mcp } = session;
    await timed('open', () => session.open(url));
    await timed('discover', async () => {
      const found = await session.discover();
      return Array.isArray(found)
        ? {
            content: [
              {
                type: 'list',
                text: found
                  .slice(-16)
                  .map((t) => t.name)
                  .join(' '),
              },
            ],
          }
        : found;
    });
    mcp.timeoutMs = Number(flags.wait) * 1000;
    const call = (tool, args) => timed(tool.slice(0, 20), () => session.call(tool, args));
    await steps({ session, mcp, run, log, call, reopen: () => timed('reopen', () => session.open(url)) });
  }).catch((error) => log(`FAILED ${error.message}`));
}

for (const title of flags.case?.split(',') ?? Object.keys(CASES)) {
  for (const name of select(flags.only)) if (!contenders[name].start) await play(name, title);
}
