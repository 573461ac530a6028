// What cases are written with. It runs in the runner page and in every frame.

export const context = document.modelContext;
export const isNative = `${context?.registerTool}`.includes('[native code]');
const { port } = location;
export const HOME = `http://127.0.0.1:${port}`;
export const OTHER = `http://localhost:${port}`;
export const THIRD = `http://third.localhost:${port}`;

export const cases = [];
export const test = (name, run) => cases.push({ name, run });

let lifetime = new AbortController();
/** Aborts when the case ends. */
export const during = () => lifetime.signal;
export const after = (cleanup) => during().addEventListener('abort', cleanup);

/** A controller that is aborted when the case ends, however it ends. */
export function aborter() {
  const controller = new AbortController();
  after(() => controller.abort());
  return controller;
}

export function cleanUp() {
  lifetime.abort();
  lifetime = new AbortController();
}

export function equal(actual, expected) {
  const [found, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (found !== wanted) throw new Error(`expected ${wanted}, found ${found}`);
}

/** The error's name, or 'resolved'. */
export const outcome = (promise) =>
  promise.then(
    () => 'resolved',
    (error) => error?.name ?? error,
  );

export async function rejection(promise) {
  const [{ status, reason, value }] = await Promise.allSettled([promise]);
  if (status !== 'rejected') throw new Error(`expected a rejection, found ${value}`);
  return reason;
}

export function thrown(action) {
  try {
    action();
    return 'nothing';
  } catch (error) {
    return error.name;
  }
}

export const next = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
export const listen = (target, type, listener) =>
  target.addEventListener(type, listener, { signal: during() });
export const forever = () => new Promise(() => {});

export function record(target, ...types) {
  const log = [];
  for (const type of types) listen(target, type, () => log.push(type));
  return log;
}

export const register = (name, execute = () => 'ok', extra = {}, options = {}) =>
  context.registerTool({ name, description: 'A tool.', execute, ...extra }, { signal: during(), ...options });

export const names = async (...fromOrigins) =>
  (await context.getTools({ fromOrigins })).map(({ name }) => name);

/** Waits for the tool to be listed. */
export async function find(name, ...fromOrigins) {
  for (;;) {
    const changed = next(context, 'toolchange');
    const tool = (await context.getTools({ fromOrigins })).find((tool) => tool.name === name);
    if (tool) return tool;
    await changed;
  }
}

export const call = async (name, input, options) => context.executeTool(await find(name), input, options);

export function add(html, holder = document.body) {
  const box = document.createElement('div');
  box.innerHTML = html;
  holder.append(box);
  after(() => box.remove());
  return box.firstElementChild;
}

/** Runs `action(kit, ...args)` in a window that shows frame.html. */
export function runIn(view, action, ...args) {
  const { port1, port2 } = new MessageChannel();
  view.postMessage({ action: `${action}`, args }, '*', [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => ('error' in data ? reject(new Error(data.error)) : resolve(data.value));
  });
}

export async function frame(
  origin = HOME,
  { path = '/frame.html', holder = document.body, ...attributes } = {},
) {
  const element = document.createElement('iframe');
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.src = origin + path;
  holder.append(element);
  after(() => element.remove());
  await next(element, 'load');
  const view = element.contentWindow;
  return { element, view, run: (...call) => runIn(view, ...call) };
}
