// A tool's definition as JSON text: what the host is told, and what two registrations are compared by.

import { controlsOf, submitsItself } from '../shared/forms.ts';
import { isPassword } from './form-elements.ts';
import { limits } from './host.ts';
import { attempt, encodeOwn, stringify } from './natives.ts';

// Schemas travel as text inside the definition, so that an odd one cannot spoil the message.
function schemaText(schema: unknown): string | undefined {
  if (schema === undefined || schema === null) return undefined;
  // Chromium 156 does not read `outputSchema`, so one that has no JSON form gets this far.
  return typeof schema === 'string' ? schema : attempt(() => stringify(schema));
}

function words({ title, description, inputSchema, outputSchema }: ToolDescription): object {
  const texts = { title: `${title ?? ''}`, description: `${description}` };
  const schemas = { inputSchema: schemaText(inputSchema), outputSchema: schemaText(outputSchema) };
  const exceeds = (parts: object, limit: number): boolean =>
    Object.values(parts).some((part) => part?.length > limit);
  if (exceeds(texts, limits.descriptionChars)) return { title: '', description: '', withheld: 'description' };
  if (exceeds(schemas, limits.schemaChars)) return { title: '', description: '', withheld: 'schema' };
  return { ...texts, ...schemas };
}

export function define(tool: ToolDescription, isForm: boolean, form?: HTMLFormElement): string {
  const hints = tool.annotations;
  const passwords = form && controlsOf(form).filter(isPassword);
  return encodeOwn({
    name: `${tool.name}`,
    ...words(tool),
    annotations: {
      readOnlyHint: !!hints?.readOnlyHint,
      untrustedContentHint: !!hints?.untrustedContentHint,
      consequentialHint: !!hints?.consequentialHint,
      debugging: !!hints?.debugging,
    },
    form: isForm
      ? { submitsItself: !form || submitsItself(form), passwords: passwords?.map(({ name }) => name.trim()) }
      : undefined,
  });
}
