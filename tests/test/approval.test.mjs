// A suite cannot approve its own calls.
import assert from 'node:assert/strict';
import test from 'node:test';
import { PATIENT, stage } from '../lib/stage.mjs';
import { call, casesOf, suite } from '../lib/suites.mjs';

const SCRIPT = `
  tool('pay', () => fetch('/signal/paid').then(() => 'paid'), { annotations: { consequentialHint: true } });
  tool('typed', () => document.forms[0].who.value);
  tool('ask', () => confirm('Sure?'));`;
const FORM = `<form toolname="book" tooldescription="Books." action="/booked"><input name="who"><button>Go</button></form>`;

async function run(t, cases, flags = () => []) {
  const { me, site, url } = await stage(t, SCRIPT, FORM);
  site.routes['/booked'] = '<p>Booked';
  const report = await me.json('test', url, suite(me, cases), ...PATIENT, ...flags(site));
  return { site, report, cases: casesOf(report) };
}

const pending = [
  call('book', { who: 'Ada' }, { result: 'pending form submission' }),
  call('typed', {}, { result: 'Ada' }),
];
const submitted = [call('book', { who: 'Grace' }, { result: { $contains: 'Booked' } })];

test('without approval nothing consequential runs, and a form is only filled', async (t) => {
  const { site, cases } = await run(t, {
    pay: [call('pay', {}, { result: { error: { $any: true } } })],
    earlier: { messages: [{ type: 'functioncall', name: 'pay' }], expectedCall: [call('typed')] },
    pending,
    submitted,
    dialog: [call('ask', {}, { result: false })],
  });
  assert.match(cases.pay.reason, /denied: .*--yes/);
  assert.match(cases.earlier.reason, /^pay: .*--yes/);
  assert.match(cases.submitted.steps[0].notes[0], /--yes submits it/);
  assert.deepEqual(
    Object.values(cases).map(({ status }) => status),
    ['failed', 'failed', 'passed', 'failed', 'passed'],
  );
  assert.deepEqual([site.count('/signal/paid'), site.count('/booked')], [0, 0]);
});

test('--yes approves, and still leaves a form that is expected to be pending', async (t) => {
  const cases = { pay: [call('pay'), call('ask', {}, { result: true })], pending, submitted };
  const { site, report } = await run(t, cases, () => ['--yes']);
  assert.deepEqual([report.code, report.passed, site.count('/signal/paid')], [0, 3, 1]);
  const booked = site.requests.filter(({ path }) => path === '/booked');
  assert.deepEqual(
    booked.map(({ search }) => search),
    ['?who=Grace'],
  );
});

test('a standing approval covers its own tool', async (t) => {
  const grant = (site) => ['--allow-tool', `${site.origin}=pay`];
  const { site, cases } = await run(t, { pay: [call('pay')], submitted }, grant);
  assert.deepEqual(
    [cases.pay.status, cases.submitted.status, site.count('/booked')],
    ['passed', 'failed', 0],
  );
});
