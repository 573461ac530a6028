// document.modelContext: each method's checks, in the draft's order.

import { answer, INACTIVE } from './calls.ts';
import { isValidName, type Registration, toRegistration } from './definition.ts';
import { scopeOf } from './documents.ts';
import {
  expect,
  expectObject,
  extend,
  INTERNAL,
  isObject,
  refuse,
  toDictionary,
  toJson,
  toSignal,
  toStrings,
} from './idl.ts';
import { ownOrigin, toTrustworthyOrigin } from './origins.ts';
import { addTool, features, findTool, removeTool, type Scope } from './scope.ts';
import { later } from './tasks.ts';
import { LISTING, makeTool, type Tool } from './tool.ts';

type Handler<Fired> = ((this: WebMCP.ModelContext, event: Fired) => unknown) | null;

function checkUsable(scope: Scope): void {
  if (!scope.view()) refuse(...INACTIVE);
  if (scope.denied) refuse('NotAllowedError', 'The frame needs allow="tools"');
}

function checkVacant(scope: Scope, name: string): void {
  checkUsable(scope);
  if (findTool(scope, name)) refuse('InvalidStateError', `Duplicate tool name: ${name}`);
}

function listTools(scope: Scope): Tool[] {
  scope.refresh?.();
  return [...scope.tools.values()].map((entry) =>
    makeTool(
      entry.json,
      ownOrigin(),
      () => scope.view(),
      (input, finish) => scope.perform(entry, input, finish),
    ),
  );
}

export class ModelContext extends EventTarget {
  declare ontoolchange: Handler<Event>;
  declare ontoolactivated: Handler<ToolActivatedEvent>;
  declare ontoolcancel: Handler<ToolCancelEvent>;
  readonly #scope: Scope;
  readonly #handlers: Record<string, Handler<Event>> = {};

  constructor(...[key, scope]: [object, Scope]) {
    expect(key === INTERNAL, 'Illegal constructor');
    super();
    this.#scope = scope;
  }

  async registerTool(
    tool: Registration,
    options: WebMCP.ModelContextRegisterToolOptions = {},
  ): Promise<void> {
    const scope = this.#scope;
    const { execute, ...definition } = toRegistration(tool);
    const { name } = definition;
    const origins = toStrings(toDictionary(options).exposedTo);
    const signal = toSignal(options?.signal);
    if (scope.asking) await scope.asking;
    checkVacant(scope, name);
    if (!isValidName(name)) refuse('InvalidStateError', `Invalid tool name: ${name}`);
    if (!definition.description) refuse('InvalidStateError', 'Description is required');
    for (const key of ['inputSchema', 'outputSchema'] as const)
      definition[key] &&= JSON.parse(toJson(definition[key]));
    // A schema's toJSON may have run any script.
    checkVacant(scope, name);
    signal?.throwIfAborted();
    const entry = addTool(scope, {
      name,
      json: toJson(definition),
      signal,
      exposedTo: origins.map(toTrustworthyOrigin),
      run: (input, signal, finish) => answer(() => execute(input, { signal }), finish),
    });
    await new Promise<void>((resolve, reject) => {
      later(resolve);
      signal?.addEventListener('abort', () => {
        removeTool(scope, entry);
        reject(signal.reason);
      });
    });
  }

  async getTools(options: WebMCP.ModelContextGetToolOptions = {}): Promise<Tool[]> {
    const scope = this.#scope;
    const origins = toStrings(toDictionary(options).fromOrigins);
    if (scope.asking) await scope.asking;
    checkUsable(scope);
    const wanted = origins.map(toTrustworthyOrigin);
    const foreign = (await features.gather?.(wanted)) ?? [];
    // Changed forms queue their `toolchange` now, so that it comes before the answer.
    scope.refresh?.();
    await new Promise<void>(later);
    return [...features.peers(scope).flatMap(listTools), ...foreign].sort(
      (a, b) => +(a.name > b.name) - +(a.name < b.name),
    );
  }

  async executeTool(
    tool: WebMCP.Tool,
    input: object = {},
    options: WebMCP.ModelContextExecuteToolOptions = {},
  ): Promise<string> {
    const scope = this.#scope;
    const listing = (tool as Tool | undefined)?.[LISTING];
    expect(listing, 'Expected a Tool from getTools()');
    expectObject(input);
    const signal = toSignal(toDictionary(options).signal);
    if (scope.asking) await scope.asking;
    checkUsable(scope);
    if (listing.origin === 'null') refuse('NotSupportedError', "The tool's origin is opaque");
    const text = toJson(input);
    const owner = listing.view() ?? refuse(...INACTIVE);
    signal?.throwIfAborted();
    if (owner.top !== top) refuse('InvalidStateError', 'The tool is in another tab');
    return await new Promise((resolve, reject) => {
      const end = (): void => {
        scope.leaving.delete(abandon);
        signal?.removeEventListener('abort', onAbort);
      };
      const abandon = (): void => {
        end();
        cancel();
      };
      const onAbort = (): void => {
        reject(signal?.reason);
        abandon();
      };
      scope.leaving.add(abandon);
      signal?.addEventListener('abort', onAbort);
      const cancel = listing.call(text, (failure, result) =>
        later(() => {
          end();
          if (failure) reject(new DOMException(failure[1], failure[0]));
          // A form that navigates gives null, as in Chromium, which the published types leave out.
          else resolve(result as string);
        }),
      );
    });
  }

  /** Only a browser's own agent waits, so there is nothing to do but check. */
  waitForToolsUntil(promise: Promise<unknown>): void {
    // biome-ignore lint/complexity/noArguments: only a missing promise is an error, not an undefined one
    expect(arguments.length, 'Expected an argument');
    checkUsable(this.#scope);
    Promise.allSettled([promise]);
  }

  static {
    for (const type of ['toolchange', 'toolactivated', 'toolcancel']) {
      const relay = function (this: ModelContext, event: Event): void {
        const handler = this.#handlers[type];
        if (typeof handler === 'function') handler.call(this as WebMCP.ModelContext, event);
      };
      extend(ModelContext.prototype, {
        get [`on${type}`](): Handler<Event> {
          return this.#handlers[type] ?? null;
        },
        set [`on${type}`](handler: Handler<Event>) {
          this.#handlers[type] = isObject(handler) ? handler : null;
          if (isObject(handler)) this.addEventListener(type, relay);
          else this.removeEventListener(type, relay);
        },
      });
    }
  }
}

export const scopeFor = (owner: Document): Scope =>
  scopeOf(owner, (scope) => new ModelContext(INTERNAL, scope));
