import { refuse } from './idl.ts';

/** A file's origin is opaque, yet Chromium lets it run its own tools under this name. */
export const ownOrigin = (): string => (location.protocol === 'file:' ? 'file://' : origin);

export function originOf(url: string): string | undefined {
  try {
    const parsed = new URL(url);
    return parsed.protocol === 'file:' ? 'file://' : parsed.origin;
  } catch {
    return undefined;
  }
}

const TRUSTWORTHY =
  /^(https|wss|file|[a-z]+-extension):|\/\/(127(\.\d+){3}|\[::1\]|(.+\.)?localhost\.?)(:\d+)?$/;

export function toTrustworthyOrigin(url: string): string {
  const found = originOf(url) ?? '';
  return TRUSTWORTHY.test(found) ? found : refuse('SecurityError', `${url} is not a secure origin`);
}
