// What a tool says about itself, frozen when it is registered.

import { expect, expectObject, toDictionary } from './idl.ts';

export interface Definition {
  name: string;
  title: string;
  description: string;
  annotations?: WebMCP.ToolAnnotations;
  inputSchema?: object;
  outputSchema?: object;
}

/** Whatever input `execute` declares, it is given what the caller sent. */
export interface Registration extends Omit<WebMCP.ModelContextTool, 'execute'> {
  execute(input: object, options: WebMCP.ToolExecuteCallbackOptions): unknown;
}

export const isValidName = (name: string): boolean => /^[\w.-]{1,128}$/.test(name);

const HINTS = ['consequentialHint', 'debugging', 'readOnlyHint', 'untrustedContentHint'] as const;

function toAnnotations(value: WebMCP.ToolAnnotations): WebMCP.ToolAnnotations {
  const given = toDictionary(value);
  return Object.fromEntries(HINTS.map((hint) => [hint, !!given[hint]]));
}

/** Reads each member once, in Web IDL's alphabetical order. */
export function toRegistration(tool: Registration): Registration & Definition {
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
    'A tool needs a name, description and execute',
  );
  for (const schema of [inputSchema, outputSchema]) {
    if (schema !== undefined) expectObject(schema);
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
