import { expect } from './idl.ts';

// A class each, because the two interfaces share no parent but Event.
const toolEvent = () =>
  class extends Event {
    readonly #toolName: string;

    constructor(type: string, init: ToolActivatedEventInit | null = {}) {
      // biome-ignore lint/complexity/noArguments: only a missing type is an error, not an undefined one
      expect(arguments.length, 'Expected an argument');
      super(type, init ?? {});
      const { toolName = '' } = init ?? {};
      this.#toolName = `${toolName}`;
    }

    get toolName(): string {
      return this.#toolName;
    }
  };

export const ToolActivatedEvent = toolEvent();
export const ToolCancelEvent = toolEvent();
