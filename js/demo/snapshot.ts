// A page as a browser agent reads it: an outline of what is visible, with a number on each control.

export interface Snapshot {
  text: string;
  /** By their numbers in the text. */
  controls: Element[];
}

const CONTROLS = 'button, input, select, a[href]';
const GROUPS = 'form, li, article, [role=dialog]';
const TEXTS = 'h1, h2, h3, p, footer, dl > div';
/** A label is given with its control, and a status repeats what is on the page. */
const UNREAD = 'svg, [aria-hidden=true], [role=status]';

const words = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();

/** Such as `input#date[type=date]`. */
export function selectorOf(element: Element): string {
  const id = element.id && `#${element.id}`;
  const classes = [...element.classList].map((name) => `.${name}`).join('');
  const attribute = element.localName === 'input' ? 'type' : 'role';
  const value = element.getAttribute(attribute);
  return `${element.localName}${id}${classes}${value ? `[${attribute}=${value}]` : ''}`;
}

function describe(control: Element): string {
  if (!control.matches('input, select')) return `"${words(control.ariaLabel ?? control.textContent)}"`;
  const field = control as HTMLInputElement | HTMLSelectElement;
  const label = words(field.labels?.[0]?.firstChild?.textContent);
  const options = 'options' in field ? ` of ${[...field.options].map(({ text }) => text).join(', ')}` : '';
  return `"${label}" = "${field.value}"${options}`;
}

export function takeSnapshot(page: Document): Snapshot {
  const controls: Element[] = [];

  function outline(element: Element): string[] {
    if (element.matches(UNREAD) || element.getClientRects().length === 0) return [];
    if (element.matches(CONTROLS)) {
      return [`[${controls.push(element) - 1}] ${selectorOf(element)} ${describe(element)}`];
    }
    if (element.matches(TEXTS)) {
      // biome-ignore lint/performance/useDomNodeTextContent: the agent reads what is rendered.
      const text = words((element as HTMLElement).innerText);
      return text ? [/^h\d$/.test(element.localName) ? `${element.localName} ${text}` : text] : [];
    }
    const lines = [...element.children].flatMap(outline);
    return element.matches(GROUPS) ? [selectorOf(element), ...lines.map((line) => ` ${line}`)] : lines;
  }

  return { text: outline(page.body).join('\n'), controls };
}
