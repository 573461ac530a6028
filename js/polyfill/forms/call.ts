// A form call, from filling to the answer of its submit handler.

import { brokenConstraints, controlsOf, isSubmitButton, submitsItself } from '../../shared/forms.ts';
import { answer } from '../calls.ts';
import { expect, extend, refuse } from '../idl.ts';
import type { Finish, Scope } from '../scope.ts';
import { later } from '../tasks.ts';
import { fill } from './fill.ts';

interface FormCall {
  finish: Finish;
  /** Takes a submit event for the call, if it has none yet. */
  claim(event: Event): void;
  /** Once there is one, the page may change or remove the form without losing its answer. */
  submission?: Event;
}

export const running = new WeakMap<EventTarget, FormCall>();

/** The submit events of calls, with what each was given to respond with. */
const responses = new WeakMap<Event, Promise<unknown> | undefined>();

export function fail(form: HTMLFormElement, message: string): void {
  running.get(form)?.finish(['OperationError', message]);
}

const submitButton = (form: HTMLFormElement): HTMLElement | undefined =>
  controlsOf(form).find((control) => isSubmitButton(control) && !control.matches(':disabled'));

export function runForm(
  scope: Scope,
  form: HTMLFormElement,
  input: object,
  signal: AbortSignal,
  report: Finish,
): void {
  fail(form, 'Tool execution cancelled by a newer call');
  const isAutomatic = submitsItself(form);
  const listening = new AbortController();
  const marked: [Element, string][] = [];
  let isConcluded = false;
  let reset: Event | undefined;

  const isRunning = (): boolean => running.get(form) === call;
  const end = (): void => {
    if (!isRunning()) return;
    running.delete(form);
    listening.abort();
    for (const [element, name] of marked) element.removeAttribute(name);
  };
  const wasReset = (): boolean => !!reset && !reset.defaultPrevented;
  const finish: Finish = (failure, result) => {
    end();
    report(wasReset() ? ['OperationError', 'Tool execution cancelled by a form reset'] : failure, result);
  };
  const conclude = (): void => {
    const { submission } = call;
    if (!submission || isConcluded) return;
    isConcluded = true;
    const response = responses.get(submission);
    if (response) answer(() => response, finish);
    else if (!submission.defaultPrevented) finish(null, null);
    else finish(['OperationError', 'preventDefault() needs respondWith()']);
  };
  const call: FormCall = {
    finish,
    claim(event) {
      if (call.submission || !event.isTrusted || event.target !== form) return;
      call.submission = event;
      responses.set(event, undefined);
      later(conclude);
    },
  };
  const onReset = (event: Event): void => {
    if (event.target !== form || !event.isTrusted) return;
    reset = event;
    later(() => wasReset() && finish(null));
  };
  const mark = (element: Element, name: string): void => {
    element.setAttribute(name, '');
    marked.push([element, name]);
  };

  running.set(form, call);
  signal.addEventListener('abort', end);
  // Neither event leaves a shadow root.
  const root = form.getRootNode();
  const outermost = root === document ? window : root;
  const options = { capture: true, signal: listening.signal };
  addEventListener.call(outermost, 'submit', call.claim, options);
  addEventListener.call(outermost, 'reset', onReset, options);

  const refusal =
    isAutomatic || submitButton(form)
      ? fill(form, input)
      : 'The form needs toolautosubmit or a submit button';
  if (refusal) fail(form, refusal);
  scope.refresh?.();
  // The page's input and change listeners may have changed, reset or submitted the form.
  if (!isRunning() || call.submission || wasReset()) return;
  const button = submitButton(form);
  mark(form, 'data-tool-form-active');
  if (button) mark(button, 'data-tool-submit-active');
  if (isAutomatic) HTMLFormElement.prototype.requestSubmit.call(form, button);
  else button?.focus();
  if (call.submission) conclude();
  else if (isAutomatic) fail(form, `Form validation failed: ${brokenConstraints(form)}`);
}

function isAgents(event: SubmitEvent): boolean {
  // A listener of the page's may come before ours.
  if (event.eventPhase && event.target) running.get(event.target)?.claim(event);
  return responses.has(event);
}

export function extendSubmission(): void {
  extend(SubmitEvent.prototype, {
    get agentInvoked(): boolean {
      return isAgents(this);
    },
    respondWith(this: SubmitEvent, response: unknown): void {
      // biome-ignore lint/complexity/noArguments: only a missing response is an error, not an undefined one
      expect(arguments.length, 'Expected an argument');
      if (!isAgents(this) || !this.defaultPrevented || !this.eventPhase) {
        refuse('InvalidStateError', 'respondWith() needs agentInvoked and preventDefault(), during dispatch');
      }
      const promise = Promise.resolve(response);
      // It is read a task later, which is too late to count as handling a rejection.
      Promise.allSettled([promise]);
      responses.set(this, promise);
    },
  });
  const { submit } = HTMLFormElement.prototype;
  // This way of submitting fires no event.
  extend(HTMLFormElement.prototype, {
    submit(this: HTMLFormElement): void {
      submit.call(this);
      running.get(this)?.finish(null, null);
    },
  });
}
