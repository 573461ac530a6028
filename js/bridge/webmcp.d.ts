// The parts of WebMCP that the bridge touches, in both Chromium 156's and the draft's shape.

interface ToolAnnotations {
  readOnlyHint?: boolean;
  untrustedContentHint?: boolean;
  consequentialHint?: boolean;
  debugging?: boolean;
}

interface ToolDescription {
  name: string;
  title?: string;
  description: string;
  inputSchema?: unknown;
  outputSchema?: unknown;
  annotations?: ToolAnnotations | null;
}

interface ToolRegistration extends ToolDescription {
  execute: (input: object, options: { signal: AbortSignal }) => unknown;
}

interface ListedTool extends ToolDescription {
  source?: Window | null;
  window?: Window;
}

interface ModelContext extends EventTarget {
  registerTool(
    tool: ToolRegistration,
    options?: { signal?: AbortSignal; exposedTo?: string[] },
  ): Promise<void>;
  getTools(): Promise<ListedTool[]>;
  executeTool(tool: ListedTool, input: object, options?: { signal: AbortSignal }): Promise<string | null>;
  waitForToolsUntil?(promise: Promise<unknown>): void;
}

interface ToolEvent extends Event {
  readonly toolName: string;
}

interface Document {
  readonly modelContext?: ModelContext;
}

interface SubmitEvent {
  readonly agentInvoked?: boolean;
}

interface JSON {
  rawJSON(text: string): unknown;
}

declare var ModelContext: { prototype: ModelContext } | undefined;
declare var ToolActivatedEvent: (new (type: string, init: { toolName: string }) => Event) | undefined;
declare var ToolCancelEvent: typeof ToolActivatedEvent;
