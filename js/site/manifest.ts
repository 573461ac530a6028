// The parts of a built site's manifest that a page reads. `toolpage-query` defines the whole.

export interface Entry extends ToolDescription {
  toolpage: { script?: string; form?: string };
}

export interface Manifest {
  tools: Entry[];
  toolpage: { runtime: string; engine: string };
}
