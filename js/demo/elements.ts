// Finding and making the demo page's own elements.

export function find<T extends Element = HTMLElement>(root: ParentNode, selector: string): T {
  const element = root.querySelector<T>(selector);
  if (!element) throw new Error(`Nothing matches ${selector}`);
  return element;
}

export const stamp = (template: string): DocumentFragment =>
  document.importNode(find<HTMLTemplateElement>(document, `template#${template}`).content, true);
