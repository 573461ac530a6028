// Runs a form tool. The runtime fills and submits, so the page sees a true agent submission; the
// verdict comes from watching that submission, because Chromium's own is often wrong or missing.

import { type Control, isSubmitButton, isToggle, submitsItself } from '../shared/forms.ts';
import { type Call, cause, enter, own } from './cause.ts';
import { claimSubmission, submissions } from './claims.ts';
import { holdSchema } from './form-elements.ts';
import { defaultButton, misfits, remember, snapshot, violations, visibleValues } from './form-values.ts';
import { encodeOwn, intercept, turn } from './natives.ts';
import { executeTool } from './registry.ts';
import { messageOf, type Reply, returned, threw } from './reply.ts';
import { contextOf } from './runtime.ts';

export interface FormCall {
  /** Resolves when a form that does not submit itself has been filled. */
  readonly filled: Promise<void>;
  readonly ended: Promise<Reply>;
  /** Notes the form's values for a person to see, unless they break its constraints. */
  offer(): Reply;
  /** Presses the submit button, if the values are still those that were offered. */
  submit(): void;
}

const { click } = HTMLElement.prototype;
const { requestSubmit } = HTMLFormElement.prototype;
const { getRootNode } = Node.prototype;
const responses = new WeakMap<Event, { value: unknown }>();
/** Forms that the given call may not submit, not even by way of a field that submits when it changes. */
const withheld = new WeakMap<HTMLFormElement, Call>();

export function watchForms(): void {
  intercept(SubmitEvent.prototype, 'respondWith', (proceed, event, args) => {
    const watcher = submissions.get(event.target as EventTarget);
    if (!watcher) return proceed();
    const value = Promise.resolve(args[0]);
    // The browser would stringify the value too, and Chromium 156 crashes on a Symbol.
    args[0] = Promise.allSettled([value]).then(() => 'done');
    proceed();
    responses.set(event, { value });
    watcher(event);
    return undefined;
  });
  const unlessWithheld = (proceed: () => unknown, form: HTMLFormElement | null | undefined): unknown =>
    form && withheld.has(form) && withheld.get(form) === cause() ? undefined : proceed();
  intercept(HTMLFormElement.prototype, 'submit', unlessWithheld);
  intercept(HTMLFormElement.prototype, 'requestSubmit', unlessWithheld);
  intercept(HTMLElement.prototype as Control, 'click', (proceed, control) =>
    unlessWithheld(proceed, isSubmitButton(control) ? control.form : null),
  );
}

export function runForm(
  call: Call,
  form: HTMLFormElement,
  tool: ListedTool,
  input: Record<string, unknown>,
): FormCall {
  const context = contextOf(document) as ModelContext;
  const root = getRootNode.call(form);
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const filled = Promise.withResolvers<void>();
  const responded = Promise.withResolvers<void>();
  const ended = Promise.withResolvers<Reply>();
  const restore = remember(form, input);
  let submitted = false;
  let offered: string | undefined;

  const finish = (reply: Reply | Promise<Reply>): void => {
    listening.abort();
    ended.resolve(reply);
  };
  /** A call that did not run leaves nothing in the form for the next one to send. */
  const giveUp = (reply: Reply): Reply => {
    if (listening.signal.aborted) return reply;
    finish(reply);
    if (submitted) return reply;
    withheld.set(form, call);
    enter(call);
    restore();
    call.controller.abort();
    return reply;
  };
  const conclude = async (event?: Event): Promise<void> => {
    submitted = true;
    // A handler may go on to navigate, so its answer must not wait for a later task.
    await Promise.race([turn(), responded.promise]);
    const response = event && responses.get(event);
    ended.resolve(response ? Promise.resolve(response.value).then(returned, threw) : { end: 'nothing' });
  };
  const onSubmit = (event: Event): void => {
    if (responses.has(event)) responded.resolve();
    if (event.target !== form || submitted) return;
    withheld.delete(form);
    own(event, call);
    claimSubmission(call, event);
    conclude(event);
  };
  const onViolation = ({ effectiveDirective, disposition }: SecurityPolicyViolationEvent): void => {
    if (submitted && effectiveDirective === 'form-action' && disposition === 'enforce') {
      finish(
        threw(
          "the form was filled, but the page's Content Security Policy (form-action) kept it from being sent.",
        ),
      );
    }
  };
  const onEdit = (event: Event): void => {
    const control = event.target as Control;
    if (control.form !== form || offered !== undefined) return;
    own(event, call);
    // React learns of a ticked box from `click` alone. A plain Event does not toggle it again.
    if (event.type === 'input' && isToggle(control)) {
      control.dispatchEvent(new Event('click', { bubbles: true, composed: true }));
    }
  };
  const onActivated = (event: Event): void => {
    if ((event as ToolEvent).toolName === tool.name && !submitted && !submitsItself(form)) filled.resolve();
  };
  const onRefusal = (error: unknown): void => {
    if (submitted) return;
    const message = messageOf(error);
    if (offered !== undefined) giveUp({ end: 'void', message });
    else if (/definition was updated|not found/i.test(message)) finish({ end: 'stale' });
    else giveUp({ end: 'rejected', message: (/validation/.test(message) && violations(form)) || message });
  };

  const outermost = root instanceof ShadowRoot ? root : window;
  submissions.set(form, onSubmit);
  listening.signal.addEventListener('abort', () => submissions.delete(form));
  listening.signal.addEventListener('abort', holdSchema(form));
  outermost.addEventListener('submit', onSubmit, options);
  outermost.addEventListener('input', onEdit, options);
  outermost.addEventListener('change', onEdit, options);
  addEventListener('securitypolicyviolation', onViolation, options);
  context.addEventListener('toolactivated', onActivated, options);
  call.controller.signal.addEventListener('abort', () =>
    submitted ? listening.abort() : giveUp({ end: 'void', message: 'it was cancelled' }),
  );
  if (!submitsItself(form)) withheld.set(form, call);
  else withheld.delete(form);

  const objections = misfits(form, input);
  if (objections) giveUp({ end: 'rejected', message: objections });
  // A listener's own `form.submit()` ends the call with no submit event.
  else
    executeTool
      ?.call(context, tool, input, { signal: call.controller.signal })
      .then(() => (submitted ? undefined : conclude()), onRefusal);

  return {
    filled: filled.promise,
    ended: ended.promise.finally(() => listening.abort()),
    offer() {
      const message =
        violations(form) || (defaultButton(form)?.disabled ? 'its submit button is disabled' : '');
      if (message && !submitted) return giveUp({ end: 'rejected', message });
      offered = snapshot(form);
      return { end: 'filled', body: encodeOwn(visibleValues(form)) };
    },
    submit() {
      if (submitted) return;
      const message =
        snapshot(form) === offered ? violations(form) : 'its values changed after they were shown';
      if (message) return void giveUp({ end: 'void', message });
      withheld.delete(form);
      enter(call);
      const button = defaultButton(form);
      if (button) click.call(button);
      else requestSubmit.call(form);
      // The button's own handler may have done the work.
      if (!submitted) conclude();
    },
  };
}
