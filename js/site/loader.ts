// The one script that every visitor gets. It registers the manifest's tools, and fetches nothing without the API.
import type { Manifest } from './manifest.ts';

/** What `build` passes in. */
declare const settings: { polyfill?: string; window?: string[] };

type Options = { signal?: AbortSignal };
type Execute = (input: object, options?: Options) => unknown;

const root = new URL('..', (document.currentScript as HTMLScriptElement).src).href;
let manifest: Manifest | undefined;

async function load(): Promise<Manifest> {
  const response = await fetch(`${root}toolpage/manifest.json`, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`${response.url} answered HTTP ${response.status}.`);
  manifest = (await response.json()) as Manifest;
  return manifest;
}

async function call(name: string, input: object = {}, options?: Options): Promise<unknown> {
  // Does all that is safe to do twice, which is everything but running the site's own code.
  const prepare = async ({ tools, toolpage }: Manifest): Promise<Execute> => {
    const tool = tools.find((tool) => tool.name === name);
    if (!tool) throw new Error('The site no longer has this tool.');
    const { script } = tool.toolpage;
    const run = (await import(root + (script ?? toolpage.runtime))).default;
    if (script) return run;
    const value: unknown = await run(root, toolpage.engine, tool, input, options?.signal);
    return () => value;
  };
  // A deploy since the page loaded has taken the old files away.
  const finish = await prepare(manifest ?? (await load())).catch(() => load().then(prepare));
  return finish(input, options);
}

const findContext = (): ModelContext | undefined =>
  document.modelContext ?? (navigator as { modelContext?: ModelContext }).modelContext;

async function register(): Promise<void> {
  if (settings.polyfill && !findContext()) await import(root + settings.polyfill);
  const context = findContext();
  if (!context) return;
  const registered = load().then(({ tools }) =>
    Promise.all(
      tools.map(async ({ toolpage, ...tool }) => {
        if (toolpage.form !== undefined) return;
        await context.registerTool({ ...tool, execute: (input, options) => call(tool.name, input, options) });
      }),
    ),
  );
  context.waitForToolsUntil?.(registered);
  await registered;
}

// A client-side router may run a page's scripts again.
const STARTED = Symbol.for('toolpage');
if (!(STARTED in window)) {
  Object.assign(window, { [STARTED]: true });
  if (settings.window) {
    const functions = settings.window.map((name) => [name, (input?: object) => call(name, input)]);
    Object.assign(window, { toolpage: Object.fromEntries(functions) });
  }
  register();
}
