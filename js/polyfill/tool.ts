// What getTools() returns: a snapshot of one registration.

import type { Definition } from './definition.ts';
import { expect, extend, INTERNAL } from './idl.ts';
import type { Finish } from './scope.ts';

export interface Listing extends Definition {
  origin: string;
  view(): Window | null;
  /** Returns the way to cancel. */
  call(input: string, finish: Finish): () => void;
}

/** A registered symbol, so that a tool listed in one frame can be run from another. */
export const LISTING = Symbol.for('toolpage.listing');

const FIELDS = [
  'name',
  'title',
  'description',
  'inputSchema',
  'outputSchema',
  'annotations',
  'origin',
] as const;

export class Tool implements WebMCP.Tool {
  declare readonly [LISTING]: Listing;
  declare readonly name: string;
  declare readonly title: string;
  declare readonly description: string;
  declare readonly inputSchema: object | null;
  declare readonly outputSchema: object | null;
  declare readonly annotations: WebMCP.ToolAnnotations | null;
  declare readonly origin: string;

  constructor(...[key, value]: [object, Listing]) {
    expect(key === INTERNAL, 'Illegal constructor');
    Object.defineProperty(this, LISTING, { value });
  }

  get source(): Window | null {
    return this[LISTING].view();
  }

  /** What Chrome called `source` before version 160. */
  get window(): Window | undefined {
    return this.source ?? undefined;
  }
}

for (const field of FIELDS) {
  extend(Tool.prototype, {
    get [field](): unknown {
      return this[LISTING][field] ?? null;
    },
  });
}

/** Parsing here gives each Tool its own copy, made of this realm's objects. */
export const makeTool = (json: string, origin: string, view: Listing['view'], call: Listing['call']): Tool =>
  new Tool(INTERNAL, { ...JSON.parse(json), origin, view, call });
