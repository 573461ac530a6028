// What a tool says about itself, frozen when it is registered.

import { expect, isObject, toDictionary } from './idl.ts';

export interface Definition {
  name: string;
  title: string;
  description: string;
  annotations?: WebMCP.ToolAnnotations;
  /** JSON text, like `outputSchema`. */
  inputSchema?: string;
  outputSchema?: string;
}

export const isValidName = (name: string): boolean => /^[\w.-]{1,128}$/.test(name);

const HINTS = ['consequentialHint', 'debugging', 'readOnlyHint', 'untrustedContentHint'] as const;

export function toAnnotations(value: WebMCP.ToolAnnotations): WebMCP.ToolAnnotations {
  const given = toDictionary(value);
  return Object.fromEntries(HINTS.map((hint) => [hint, !!given[hint]]));
}

/** Reads each member once, in Web IDL's alphabetical order. */
export function toRegistration(tool: WebMCP.ModelContextTool): WebMCP.ModelContextTool & { title: string } {
  const {
    annotations,
    description,
    execute,
    inputSchema,
    name,
    outputSchema,
    title = '',
  } = toDictionary(tool);
  expect(
    name !== undefined && description !== undefined && typeof execute === 'function',
    'A tool needs a name, a description and an execute function',
  );
  for (const schema of [inputSchema, outputSchema]) {
    expect(schema === undefined || isObject(schema), 'A schema must be an object');
  }
  return {
    name: `${name}`,
    title: `${title}`.toWellFormed(),
    description: `${description}`,
    annotations: annotations === undefined ? annotations : toAnnotations(annotations),
    inputSchema,
    outputSchema,
    execute,
  };
}
