// Pages written for earlier drafts of WebMCP. Each shape is turned into today's, and its use is reported.

import { isHeld, isHeldBy, isKept, namesHeldBy, type RegisterOptions, release } from './holders.ts';
import { tell } from './host.ts';
import { intercept, parse, stringify } from './natives.ts';
import { currentContext, registerFrom } from './registry.ts';

const used = new Set<string>();

export function noteShape(shape: string): void {
  if (!used.has(shape)) tell({ olderShape: shape });
  used.add(shape);
}

export function retellShapes(): void {
  for (const shape of used) tell({ olderShape: shape });
}

interface StandardSchema {
  '~standard'?: { jsonSchema?: { input(options: { target: string }): object } };
}

/** A schema may be JSON text, or the object of a library such as Zod. */
function plainSchema(schema: unknown): object | undefined {
  if (typeof schema === 'string') return parse(schema);
  const converter = (schema as StandardSchema | undefined)?.['~standard']?.jsonSchema;
  return converter?.input({ target: 'draft-2020-12' }) ?? schema ?? undefined;
}

/** The last registration of each name in an older shape, for the one listing that cannot wait. */
const described = new Map<string, ToolDescription>();

/** Earlier drafts, and polyfills of them, asked less of a tool, and let a name be registered anew. */
export function registerLeniently(
  place: object,
  tool: ToolRegistration,
  options?: RegisterOptions,
): Promise<void> {
  const registration = (async () => {
    const { name, title, description, inputSchema, outputSchema, annotations, execute } = tool;
    if (isKept(name)) return;
    const whole = {
      name,
      title,
      description: description || name,
      inputSchema: plainSchema(inputSchema),
      outputSchema: plainSchema(outputSchema),
      annotations,
    };
    if (isHeldBy(name, place)) release(name);
    described.set(name, whole);
    await registerFrom(place, { ...whole, execute: execute?.bind(tool) }, options);
  })();
  // Such pages expect no promise, so would leave a refusal unhandled. The diagnosis has it.
  registration.catch(() => {});
  return registration;
}

export function clear(place: object): void {
  for (const name of namesHeldBy(place)) release(name);
}

export function provide(place: object, context?: { tools?: ToolRegistration[] }): void {
  clear(place);
  for (const tool of context?.tools ?? []) registerLeniently(place, tool);
}

export const unregister = (tool: string | ToolDescription): void =>
  release(typeof tool === 'string' ? tool : tool?.name);

const droppedMethods = {
  provideContext(this: object, context?: { tools?: ToolRegistration[] }): void {
    noteShape('provideContext');
    provide(this, context);
  },
  clearContext(this: object): void {
    noteShape('clearContext');
    clear(this);
  },
  unregisterTool(tool: string | ToolDescription): void {
    noteShape('unregisterTool');
    unregister(tool);
  },
};

/** A second way into the document's context, under the name `shape`. */
export function makeEntrance(shape: string): object {
  const own: Record<PropertyKey, unknown> = {
    ...droppedMethods,
    registerTool(tool: ToolRegistration, options?: RegisterOptions): Promise<void> {
      noteShape(shape);
      return Object.assign(registerLeniently(entrance, tool, options), {
        unregister: () => release(tool.name),
      });
    },
  };
  const entrance: object = new Proxy(own, {
    has: (_own, key) => key in own || key in (currentContext() ?? {}),
    get(_own, key): unknown {
      const member = Object.hasOwn(own, key) ? own[key] : Reflect.get(currentContext() ?? {}, key);
      if (typeof member !== 'function' || key === 'constructor') return member;
      return member.bind(Object.hasOwn(own, key) ? entrance : currentContext());
    },
    set: (_own, key, value) =>
      Reflect.set(`${String(key)}`.startsWith('on') ? (currentContext() ?? own) : own, key, value),
  });
  return entrance;
}

/** What `execute` was once given in place of options. */
export const client = {
  async requestUserInteraction(interact: () => unknown): Promise<unknown> {
    noteShape('requestUserInteraction');
    return interact();
  },
};

function makeTestingApi(): object {
  let known: ListedTool[] = [];
  const refresh = async (): Promise<void> => {
    known = (await currentContext()?.getTools()) ?? [];
  };
  const onChange = (listener: () => unknown): void =>
    currentContext()?.addEventListener('toolchange', listener);
  onChange(refresh);
  refresh().catch(() => {});
  return {
    listTools(): object[] {
      noteShape('navigator.modelContextTesting');
      const tools = [
        ...known.filter(({ name }) => !described.has(name)),
        ...[...described.values()].filter(({ name }) => isHeld(name)),
      ];
      return tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema: stringify(inputSchema ?? {}),
      }));
    },
    async executeTool(name: string, input: string, options: { signal: AbortSignal }): Promise<unknown> {
      noteShape('navigator.modelContextTesting');
      await refresh();
      return currentContext()?.executeTool(
        known.find((tool) => tool.name === name) as ListedTool,
        parse(input),
        options,
      );
    },
    registerToolsChangedCallback: (callback: () => void) => onChange(() => refresh().then(callback)),
  };
}

function adaptListedTools(prototype: ModelContext): void {
  intercept(prototype, 'executeTool', (proceed, _self, args) => {
    if (typeof args[1] === 'string' && /^\s*[[{]/.test(args[1])) {
      noteShape('executeTool with JSON text');
      args[1] = parse(args[1]);
    }
    return proceed();
  });
  // A schema was once listed as JSON text, so pages pass it to `JSON.parse`.
  const asText = function (this: object): string {
    noteShape('inputSchema as JSON text');
    return stringify(this);
  };
  intercept(prototype, 'getTools', async (proceed) => {
    const tools = (await proceed()) as ListedTool[];
    for (const tool of tools) {
      if (tool.inputSchema) Reflect.defineProperty(tool.inputSchema, 'toString', { value: asText });
      if (!('window' in tool)) Reflect.defineProperty(tool, 'window', { get: () => tool.source });
    }
    return tools;
  });
}

/** These two events once fired at the window. */
function relayEvents(): void {
  const relay = (event: Event): void => {
    window.dispatchEvent(Object.assign(new Event(event.type), { toolName: (event as ToolEvent).toolName }));
  };
  // The inherited method is looked up each time, because frameworks replace it later.
  window.addEventListener = function addEventListener(
    this: Window | undefined,
    ...args: Parameters<EventTarget['addEventListener']>
  ): void {
    const [type] = args;
    if (type === 'toolactivated' || type === 'toolcancel') {
      noteShape(`${type} on window`);
      currentContext()?.addEventListener(type, relay);
    }
    Reflect.apply(EventTarget.prototype.addEventListener, this ?? window, args);
  };
}

export function adaptOlderShapes(prototype: ModelContext): void {
  for (const [name, value] of Object.entries(droppedMethods)) {
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
  let testing: object | undefined;
  Object.defineProperty(Navigator.prototype, 'modelContextTesting', {
    get(): object {
      testing ??= makeTestingApi();
      return testing;
    },
    set(value: object): void {
      testing = value;
    },
    configurable: true,
  });
  adaptListedTools(prototype);
  relayEvents();
}
