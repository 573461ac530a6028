// Runs a form tool. The browser fills and submits, so the page sees a true agent submission; the
// verdict comes from watching that submission, because the browser's own is often wrong or missing.

import { type Call, own } from './cause.ts';
import { claimNavigation, submissions } from './claims.ts';
import { type Control, controlsOf, holdSchema, isPassword, submitsItself } from './form-elements.ts';
import { intercept, stringify, turn } from './natives.ts';
import { executeTool } from './registry.ts';
import { messageOf, type Reply, returned, threw } from './reply.ts';

export interface FormCall {
  /** Resolves when a form that does not submit itself has been filled. */
  readonly filled: Promise<void>;
  readonly ended: Promise<Reply>;
  /** Notes the form's values for a person to see, unless they break its constraints. */
  offer(): Reply;
  /** Submits, if the values are still those that were offered. */
  submit(): void;
}

const { requestSubmit } = HTMLFormElement.prototype;
const { getRootNode } = Node.prototype;
const responses = new WeakMap<Event, { value: unknown }>();

export function watchResponses(): void {
  intercept(SubmitEvent.prototype, 'respondWith', (proceed, event, args) => {
    const watcher = submissions.get(event.target as EventTarget);
    if (!watcher) return proceed();
    const value = Promise.resolve(args[0]);
    // The browser would stringify the value too, and Chromium 156 crashes on a Symbol.
    args[0] = value.then(
      () => 'done',
      () => 'failed',
    );
    proceed();
    responses.set(event, { value });
    watcher(event);
    return undefined;
  });
}

function readControl(control: Control): unknown {
  if (control instanceof HTMLSelectElement) {
    return control.multiple ? [...control.selectedOptions].map(({ value }) => value) : control.value;
  }
  const toggles = control.type === 'checkbox' || control.type === 'radio';
  return toggles && !(control as HTMLInputElement).checked ? undefined : control.value;
}

const submitButton = (form: HTMLFormElement): Control | undefined =>
  controlsOf(form).find((control) => control.type === 'submit' && !control.disabled);

/** Everything that decides what is sent, and where. */
function snapshot(form: HTMLFormElement): string {
  const read = (element: Element | undefined, name: string): unknown =>
    element && Element.prototype.getAttribute.call(element, name);
  const destination = ['action', 'method'].flatMap((name) => [
    read(form, name),
    read(submitButton(form), `form${name}`),
  ]);
  return stringify([
    destination,
    controlsOf(form).map((control) => [control.name, control.disabled, readControl(control)]),
  ]);
}

function visibleValues(form: HTMLFormElement): [string, unknown][] {
  const unseen = ['hidden', 'submit', 'button', 'reset', 'fieldset', 'output'];
  return controlsOf(form)
    .filter(
      (control) =>
        control.name && !control.disabled && !unseen.includes(control.type) && readControl(control),
    )
    .map((control) => [control.name, isPassword(control) ? '***' : readControl(control)]);
}

function violations(form: HTMLFormElement): string {
  if (Element.prototype.hasAttribute.call(form, 'novalidate')) return '';
  const broken = controlsOf(form).filter((control) => control.willValidate && !control.validity.valid);
  return broken.map((control) => `${control.name}: ${control.validationMessage}`).join(' ');
}

export function runForm(call: Call, form: HTMLFormElement, tool: ListedTool, input: object): FormCall {
  const context = document.modelContext as ModelContext;
  const root = getRootNode.call(form);
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const filled = Promise.withResolvers<void>();
  const ended = Promise.withResolvers<Reply>();
  let submitted = false;
  let offered: string | undefined;

  const onSubmit = async (event: Event): Promise<void> => {
    if (event.target !== form || submitted) return;
    submitted = true;
    own(event, call);
    claimNavigation(call);
    await turn();
    const response = responses.get(event);
    ended.resolve(response ? Promise.resolve(response.value).then(returned, threw) : { end: 'nothing' });
  };
  const onEdit = (event: Event): void => {
    const control = event.target as Control;
    if (control.form !== form || offered !== undefined) return;
    own(event, call);
    // React learns of a ticked box from `click` alone. A plain Event does not toggle it again.
    if (event.type === 'input' && (control.type === 'checkbox' || control.type === 'radio')) {
      control.dispatchEvent(new Event('click', { bubbles: true, composed: true }));
    }
  };
  const onActivated = (event: Event): void => {
    if ((event as Event & { toolName: string }).toolName !== tool.name) return;
    if (!submitted && !submitsItself(form)) filled.resolve();
  };
  const onRefusal = (error: unknown): void => {
    if (submitted) return;
    const message = messageOf(error);
    if (offered !== undefined) ended.resolve({ end: 'void', message });
    else if (/definition was updated|not found/i.test(message)) ended.resolve({ end: 'stale' });
    else
      ended.resolve({
        end: 'rejected',
        message: (/validation/.test(message) && violations(form)) || message,
      });
  };

  const outermost = root instanceof ShadowRoot ? root : window;
  submissions.set(form, onSubmit);
  listening.signal.addEventListener('abort', () => submissions.delete(form));
  outermost.addEventListener('submit', onSubmit, options);
  outermost.addEventListener('input', onEdit, options);
  outermost.addEventListener('change', onEdit, options);
  context.addEventListener('toolactivated', onActivated, options);
  listening.signal.addEventListener('abort', holdSchema(form));
  call.controller.signal.addEventListener('abort', () => listening.abort());
  executeTool?.call(context, tool, input, { signal: call.controller.signal }).catch(onRefusal);

  const giveUp = (reply: Reply): Reply => {
    ended.resolve(reply);
    call.controller.abort();
    return reply;
  };
  return {
    filled: filled.promise,
    ended: ended.promise.finally(() => listening.abort()),
    offer() {
      const message = submitted ? '' : violations(form);
      if (message) return giveUp({ end: 'rejected', message });
      offered = snapshot(form);
      return { end: 'filled', body: stringify(visibleValues(form)) };
    },
    submit() {
      if (submitted) return;
      if (snapshot(form) === offered) requestSubmit.call(form, submitButton(form));
      if (!submitted)
        giveUp({ end: 'void', message: violations(form) || 'its values changed after they were shown' });
    },
  };
}
