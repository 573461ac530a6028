/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`No ${type.name} matches ${selector}`);
  return element;
}

/**
 * Copies a template and fills its `data-text` slots. Values go in as text, never as markup.
 * @param {string} id
 * @param {Record<string, string>} values
 */
export function stamp(id, values) {
  const { content } = find(document, `#${id}-template`, HTMLTemplateElement);
  const copy = document.importNode(find(content, '*', HTMLElement), true);
  for (const slot of copy.querySelectorAll('[data-text]')) {
    slot.textContent = values[slot.getAttribute('data-text') ?? ''];
  }
  return copy;
}
