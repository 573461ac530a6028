// Notices changes that can matter to a form tool, at a cost that follows the change and not the page's size.

import { attribute } from '../../shared/forms.ts';
import { scopeFor } from '../context.ts';
import { features, type Scope } from '../scope.ts';
import { shadowOf, walk, watchShadows } from '../shadows.ts';
import { later } from '../tasks.ts';
import { extendSubmission } from './call.ts';
import type { Control } from './controls.ts';
import { type FormState, updateForms } from './registry.ts';

const WATCHED: MutationObserverInit = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter:
    `toolname tooldescription tooltitle toolautosubmit toolparamdescription aria-description name type
    value min max step pattern required multiple disabled readonly form for id`.split(/\s+/),
};

let observer: MutationObserver | undefined;
let scan: (node: ParentNode) => void;

function open(scope: Scope): void {
  const forms = new Map<HTMLFormElement, FormState>();
  let dirty = false;

  const touch = (element: Element): void => {
    // All that can matter has a `form`, labels and options too. It is null for one that has just left.
    const form = (element.localName === 'form' ? element : (element as Control).form) as HTMLFormElement;
    if (form === undefined) return;
    const state = forms.get(form);
    if (state) state.isCurrent = undefined;
    else if (form === element && attribute(form, 'toolname')) forms.set(form, {});
    if (dirty || !forms.size) return;
    dirty = true;
    later(refresh);
  };
  const notice = (records: MutationRecord[]): void => {
    // The parser reports every node of a subtree, which one walk from its top has covered.
    const walked = new Set<Node>();
    for (const { type, target, addedNodes, removedNodes } of records) {
      // A fieldset can disable or describe the controls of any form.
      if (type === 'attributes')
        ((target as Element).localName === 'fieldset' ? scan : touch)(target as Element);
      else if (forms.size) {
        const holder = (target.nodeType === 1 ? (target as Element) : target.parentElement)?.closest(
          'label,select,fieldset',
        );
        if (holder) touch(holder);
        for (const node of removedNodes) if (node.nodeType === 1) walk(node as Element, touch);
      }
      for (const node of addedNodes) {
        if (node.nodeType !== 1) continue;
        if (!walked.has(target)) scan(node as Element);
        walked.add(node);
      }
    }
  };
  const refresh = (): void => {
    if (scope.asking || scope.denied || !scope.view()) return;
    notice(watcher.takeRecords());
    if (!dirty) return;
    dirty = false;
    updateForms(scope, forms);
  };

  observer?.disconnect();
  const watcher = new MutationObserver(notice);
  observer = watcher;
  scan = (node) =>
    walk(node, (element) => {
      touch(element);
      const root = shadowOf(element);
      if (root) watcher.observe(root, WATCHED);
    });
  watcher.observe(document, WATCHED);
  scan(document);
  scope.refresh = refresh;
  scope.asking?.then(refresh);
}

export function addForms(): void {
  extendSubmission();
  watchShadows((root) => observer?.observe(root, WATCHED));
  features.open.push(open);
  // The parser attaches shadow roots unannounced, and this may be a new document in the same window.
  features.listeners.push([
    'DOMContentLoaded',
    () => {
      scopeFor(document);
      scan(document);
    },
  ]);
}
