// What getTools() returns: a snapshot of one registration.

import { type Definition, toAnnotations } from './definition.ts';
import { expect, INTERNAL } from './idl.ts';
import type { Finish } from './scope.ts';

export interface Listing {
  definition: Definition;
  origin: string;
  view(): Window | null;
  /** Returns the way to cancel. */
  call(input: string, finish: Finish): () => void;
}

/** A registered symbol, so that a tool listed in one frame can be run from another. */
export const LISTING = Symbol.for('toolpage.listing.1');

export class Tool implements WebMCP.Tool {
  declare readonly [LISTING]: Listing;
  readonly #listing: Listing;
  readonly #inputSchema: object | null;
  readonly #outputSchema: object | null;
  readonly #annotations: WebMCP.ToolAnnotations | null;

  constructor(...[key, listing]: [object, Listing]) {
    expect(key === INTERNAL, 'Illegal constructor');
    const { inputSchema = 'null', outputSchema = 'null', annotations } = listing.definition;
    this.#listing = listing;
    this.#inputSchema = JSON.parse(inputSchema);
    this.#outputSchema = JSON.parse(outputSchema);
    this.#annotations = annotations ? toAnnotations(annotations) : null;
    Object.defineProperty(this, LISTING, { value: listing });
  }

  get name(): string {
    return this.#listing.definition.name;
  }
  get title(): string {
    return this.#listing.definition.title;
  }
  get description(): string {
    return this.#listing.definition.description;
  }
  get inputSchema(): object | null {
    return this.#inputSchema;
  }
  get outputSchema(): object | null {
    return this.#outputSchema;
  }
  get annotations(): WebMCP.ToolAnnotations | null {
    return this.#annotations;
  }
  get origin(): string {
    return this.#listing.origin;
  }
  get source(): Window | null {
    return this.#listing.view();
  }
  /** What Chrome called `source` before version 160. */
  get window(): Window | undefined {
    return this.#listing.view() ?? undefined;
  }
}
