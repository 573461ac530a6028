// The part of WebMCP that this page uses.
interface ModelContextTool {
  name: string;
  title?: string;
  description: string;
  inputSchema?: object;
  annotations?: { readOnlyHint?: boolean; consequentialHint?: boolean; untrustedContentHint?: boolean };
  execute(input: Record<string, unknown>): unknown;
}

interface Document {
  readonly modelContext?: { registerTool(tool: ModelContextTool): Promise<void> };
}
