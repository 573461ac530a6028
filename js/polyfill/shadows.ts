// Walks elements through shadow roots, closed ones included if they were attached after this script ran.

import { extend } from './idl.ts';

const attached = new WeakMap<Element, ShadowRoot>();

export const shadowOf = (element: Element): ShadowRoot | null => attached.get(element) ?? element.shadowRoot;

export function walk(node: ParentNode, visit: (element: Element) => void): void {
  const inner = node.firstElementChild ? node.querySelectorAll('*') : [];
  for (const element of node.nodeType === 1 ? [node as Element, ...inner] : inner) {
    visit(element);
    const root = shadowOf(element);
    if (root) walk(root, visit);
  }
}

export function watchShadows(onAttach: (root: ShadowRoot) => void): void {
  const { attachShadow } = Element.prototype;
  extend(Element.prototype, {
    attachShadow(this: Element, init: ShadowRootInit): ShadowRoot {
      const root = attachShadow.call(this, init);
      attached.set(this, root);
      onAttach(root);
      return root;
    },
  });
}
