// Compiles only if the polyfill's classes fit webmcp-types, with no member missing and none added.
import type { ModelContext } from '../../js/polyfill/context.ts';
import * as events from '../../js/polyfill/events.ts';
import type { Tool } from '../../js/polyfill/tool.ts';

type Extra<Ours, Theirs> = Exclude<keyof Ours & string, keyof Theirs>;
type None<Keys extends never> = Keys;

export const context = (ours: ModelContext): WebMCP.ModelContext => ours;
export const tool = (ours: Tool): Required<Omit<WebMCP.Tool, 'window'>> => ours;
export const activated: typeof ToolActivatedEvent = events.ToolActivatedEvent;
export const cancelled: typeof ToolCancelEvent = events.ToolCancelEvent;
export type Added = None<Extra<ModelContext, WebMCP.ModelContext> | Extra<Tool, WebMCP.Tool>>;
