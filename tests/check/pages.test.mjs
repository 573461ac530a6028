// The rules about forms, frames and headers, each with pages that it must and must not report.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkCases, trialToken, withHeaders } from '../lib/check.mjs';
import { page, serve } from '../lib/site.mjs';
import { PLATFORM, user } from '../lib/toolpage.mjs';

const TOOL = 'toolname="send" tooldescription="Sends."';
const form = (controls, attributes = TOOL, script = '') =>
  page(script, `<form ${attributes}>${controls}<button>Go</button></form>`);
const NAME = '<label>Name <input name="name"></label>';
const meta = (name, content) => page('', `<meta http-equiv="${name}" content="${content}">`);
const [PAST, FUTURE] = [{ expiry: 1700000000 }, { expiry: 4102444800 }];
const LOADER = '<script src="/toolpage/loader-0123456789ab.js"></script>';

test('forms', async (t) => {
  const { findingsOn } = await checkCases(t, () => ({
    sound: [
      form(
        `${NAME}<input type="hidden" name="csrf"><input disabled><input name="total" readonly><input type="reset">`,
      ),
    ],
    'no-name': [form(NAME, 'tooldescription="Sends."'), 'form-missing-name'],
    'no-description': [form(NAME, 'toolname="send"'), 'form-missing-description'],
    'bad-name': [form(NAME, 'toolname="send it" tooldescription="Sends."'), 'refused-form'],
    twice: [form(NAME) + form(NAME).replace(/<script>.*/s, ''), ['refused-form', /already/]],
    'no-button': [page('', `<form ${TOOL}>${NAME}</form>`), 'form-missing-submit'],
    nameless: [
      form('<input id="mail" required><textarea></textarea>'),
      ['nameless-required-control', /"mail"/],
      'nameless-control',
    ],
    vanishing: [
      form(
        '<input type="hidden" name="gift"><input type="checkbox" name="gift"><input type="file" name="photo">',
      ),
      ['vanishing-control', /"gift".*same name/],
      ['vanishing-control', /"photo".*files/],
    ],
    undescribed: [
      form(
        '\n<input name="q" placeholder="Words">\n  <input name="day" type="date"><input type="radio" name="r" value="1"><input type="radio" name="r" value="2">',
      ),
      ['undescribed-control', /"q"/],
      ['undescribed-control', /"day"/],
      ['undescribed-control', /"r".*fieldset/],
    ],
    'signs-in': [
      form('<label>Password <input type="password" name="p"></label>', `${TOOL} toolautosubmit`),
      ['autosubmitted-secret', /password/],
    ],
    pays: [
      form('<label>Card <input name="n" autocomplete="cc-number"></label>', `${TOOL} toolautosubmit`),
      ['autosubmitted-secret', /payment/],
    ],
    'person-pays': [form('<label>Card <input name="n" autocomplete="cc-number"></label>')],
    plain: [form(NAME, 'id="join"'), ['form-could-be-tool', /"join"/]],
    'plain-password': [form('<input name="user"><input type="password" name="p">', '')],
    'has-script-tool': [
      form(NAME, '', `tool('join', () => 1, { inputSchema: { type: 'object', properties: { name: {} } } })`),
    ],
    'hides-members': [
      form(
        '<label>A <input name="elements"></label><label>B <input name="getAttribute"></label><label>C <input name="shadowRoot"></label>',
      ),
    ],
  }));
  const places = findingsOn('undescribed').map(({ line, column }) => `${line}:${column}`);
  assert.deepEqual(places, ['2:1', '3:3', '3:33']);
});

test('frames and headers', async (t) => {
  const routes = {
    '/widget': page(`tool('w', () => 1)`),
    '/video': page(),
    '/toolpage/loader-0123456789ab.js': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(),
  };
  const policy = (text, body = LOADER) => withHeaders({ 'content-security-policy': text }, body);
  const { findingsOn } = await checkCases(
    t,
    ({ otherOrigin }) => ({
      'not-allowed': [page('', `\n<iframe src="${otherOrigin}/widget"></iframe>`), 'frame-not-allowed'],
      allowed: [
        page(
          '',
          `<iframe src="${otherOrigin}/widget" allow="tools"></iframe><iframe src="${otherOrigin}/video"></iframe>`,
        ),
      ],
      'turned-off': [
        withHeaders({ 'permissions-policy': 'tools=()' }, routes['/widget']),
        'tools-turned-off',
      ],
      expired: [meta('origin-trial', trialToken(PAST)), ['expired-trial-token', /2023-11-14/]],
      'expired-in-header': [withHeaders({ 'origin-trial': trialToken(PAST) }, page()), 'expired-trial-token'],
      renewed: [withHeaders({ 'origin-trial': `${trialToken(PAST)}, ${trialToken(FUTURE)}` }, page())],
      'other-trial': [meta('origin-trial', trialToken({ ...PAST, feature: 'Other' }))],
      'no-wasm': [policy("default-src 'self'"), ['blocked-by-csp', /'wasm-unsafe-eval' to default-src/]],
      'no-scripts': [
        `<meta http-equiv="Content-Security-Policy" content="script-src 'wasm-unsafe-eval'">${LOADER}`,
        ['blocked-by-csp', /'self' to script-src/],
      ],
      'open-policy': [policy("script-src 'self' 'wasm-unsafe-eval'")],
      'not-built': [policy("default-src 'self'", '<p>')],
      failing: [(_request, response) => response.writeHead(500).end('Sorry'), ['unchecked-page', /HTTP 500/]],
    }),
    [],
    routes,
  );
  assert.equal(findingsOn('not-allowed')[0].line, 2);
});

test('a public site that is insecure, with the token of another origin', {
  skip: PLATFORM === 'firefox',
}, async (t) => {
  const site = await serve(t, { '/': meta('origin-trial', trialToken(FUTURE)) });
  const me = user(t, { http_proxy: site.origin });
  const { findings } = await me.json('check', `http://shop.test:${site.port}/`, '--ignore', 'no-tools');
  assert.deepEqual(findings.map(({ rule }) => rule).sort(), ['foreign-trial-token', 'insecure-page']);
});
