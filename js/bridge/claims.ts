// Tells the host which call starts a navigation or opens a dialog. The browser reports both, but not who asked.

import { type Call, cause } from './cause.ts';
import { tell } from './host.ts';
import { intercept, turn } from './natives.ts';

/** Who wants to hear of a form's submission. */
export const submissions = new WeakMap<EventTarget, (event: Event) => void>();

export function claimNavigation(call: Call | undefined = cause()): void {
  if (call) tell({ navigates: call.id });
}

export function expectNavigation(call: Call | undefined = cause()): void {
  if (call) call.leaves = location.href;
  claimNavigation(call);
}

export function claimSubmission(call: Call, event: Event): void {
  call.submission = event;
  claimNavigation(call);
  // A submission that the page took over goes nowhere, so a navigation after it is not the call's doing.
  turn().then(() => event.defaultPrevented && call.leaves === undefined && tell({ stays: call.id }));
}

function onNavigate(event: NavigateEvent): void {
  if (!event.destination.sameDocument) expectNavigation();
}

// These two may aim at another tab or frame, and then this document gets no `navigate` event.
function onSubmit(event: Event): void {
  submissions.get(event.target as EventTarget)?.(event);
  const call = cause();
  if (call && call.submission !== event) claimSubmission(call, event);
}

function leavesDocument(target: EventTarget | undefined): boolean {
  const address = target instanceof Element && target.closest('a[href]')?.getAttribute('href');
  return typeof address === 'string' && !/^\s*(#|javascript:)/i.test(address);
}

function onClick(event: Event): void {
  const call = cause();
  if (call && leavesDocument(event.composedPath()[0])) claimSubmission(call, event);
}

/** Done before the page's scripts, so that none of their listeners can keep an event from ours. */
export function listenForClaims(): void {
  (navigation as Navigation | undefined)?.addEventListener('navigate', onNavigate);
  // A frame can send the page around it elsewhere. It sees its own element only if that page has the same origin.
  if (window.frameElement && window.parent === window.top)
    window.parent.navigation?.addEventListener('navigate', onNavigate);
  addEventListener('submit', onSubmit, true);
  addEventListener('click', onClick, true);
}

export function watchClaims(): void {
  const before = <Self extends object>(
    holder: Self,
    names: string[],
    act: (call: Call, self: Self) => void,
  ): void => {
    for (const name of names) {
      intercept(holder, name, (proceed, self) => {
        const call = cause();
        if (call) act(call, self);
        return proceed();
      });
    }
  };
  // Opening a document anew drops its window's listeners.
  for (const name of ['open', 'close']) {
    intercept(Document.prototype, name, (proceed) => [proceed(), listenForClaims()][0]);
  }
  before(window, ['open'], claimNavigation);
  before(HTMLFormElement.prototype, ['submit'], expectNavigation);
  before(
    HTMLElement.prototype,
    ['click'],
    (call, element) => !element.isConnected && leavesDocument(element) && expectNavigation(call),
  );
  before(History.prototype, ['back', 'forward', 'go'], expectNavigation);
  before(window, ['alert', 'confirm', 'prompt'], (call) => tell({ opensDialog: call.id }));
}
