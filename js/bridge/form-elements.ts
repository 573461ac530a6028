// Finds the element behind a form tool, and keeps the browser's schema for it fresh.

import { attribute, type Control, controlsOf, labelsByControl } from '../shared/forms.ts';
import { intercept } from './natives.ts';

const shadowRoots = new WeakMap<Element, ShadowRoot>();

/** A "show password" switch makes the field plain text, and leaves `autocomplete` as the only sign. */
export function isPassword(control: Control): boolean {
  return (
    control.type === 'password' ||
    /password|one-time-code|cc-(number|csc)/.test(control.getAttribute('autocomplete') ?? '')
  );
}

function collect(root: ParentNode, wanted: Set<string>, found: Map<string, HTMLFormElement>): void {
  for (const form of root.querySelectorAll<HTMLFormElement>('form[toolname][tooldescription]')) {
    const name = attribute(form, 'toolname') ?? '';
    if (wanted.delete(name)) found.set(name, form);
  }
  if (wanted.size === 0) return;
  for (const element of root.querySelectorAll('*')) {
    const inner = shadowRootOf(element);
    if (inner) collect(inner, wanted, found);
  }
}

export function findForms(names: string[]): Map<string, HTMLFormElement> {
  const found = new Map<string, HTMLFormElement>();
  if (names.length > 0) collect(document, new Set(names), found);
  return found;
}

const BRINGS_TOOLS = 'form[toolname], iframe';

export function mayChangeTools({ target, attributeName, addedNodes, removedNodes }: MutationRecord): boolean {
  const element = target instanceof Element ? target : target.parentElement;
  if (attributeName?.startsWith('tool') || element?.closest('form[toolname]')) return true;
  const holdsOne = (node: Node): boolean =>
    node instanceof Element && (node.matches(BRINGS_TOOLS) || node.querySelector(BRINGS_TOOLS) !== null);
  return [...addedNodes, ...removedNodes].some(holdsOne);
}

export function shadowRootOf(element: Element): ShadowRoot | undefined {
  const root = element.shadowRoot ?? shadowRoots.get(element);
  return root instanceof ShadowRoot ? root : undefined;
}

const observed = new WeakSet<HTMLFormElement>();
const inUse = new WeakSet<HTMLFormElement>();

// Chromium 156 misses changes to options and labels, but derives the schema again when a control is named.
function refreshSchema(form: HTMLFormElement): void {
  if (inUse.has(form) || !observed.has(form)) return;
  const control = controlsOf(form).find(({ name }) => name);
  control?.setAttribute('name', control.name);
}

export function keepFresh(forms: Iterable<HTMLFormElement>): void {
  const added = [...forms].filter((form) => !observed.has(form));
  const labels = labelsByControl(added);
  for (const form of added) {
    observed.add(form);
    const observer = new MutationObserver(() => refreshSchema(form));
    const parts = controlsOf(form).flatMap((control) => [control, ...(labels.get(control) ?? [])]);
    for (const node of [form, ...parts]) {
      observer.observe(node, {
        subtree: true,
        childList: true,
        characterData: true,
        attributeFilter: ['value', 'label'],
      });
    }
  }
}

/** A new schema cancels a running call, so refreshing waits until the returned function is called. */
export function holdSchema(form: HTMLFormElement): () => void {
  inUse.add(form);
  return () => {
    inUse.delete(form);
    refreshSchema(form);
  };
}

export function watchShadowRoots(): void {
  intercept(Element.prototype, 'attachShadow', (proceed, element) => {
    const root = proceed() as ShadowRoot;
    shadowRoots.set(element, root);
    return root;
  });
}
