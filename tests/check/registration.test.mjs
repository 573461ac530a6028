// The rules about how scripts register tools, each with pages that it must and must not report.
import { test } from 'node:test';
import { checkCases } from '../lib/check.mjs';
import { page } from '../lib/site.mjs';

const raw = (members) =>
  page(`document.modelContext.registerTool({ name: 'a', description: 'A.', ${members} })`);
const extra = (members, options = '{}') => page(`tool('a', () => 1, { ${members} }, ${options})`);
const READS = 'annotations: { readOnlyHint: true }';

test('registration', (t) =>
  checkCases(
    t,
    () => ({
      duplicate: [
        page(`tool('a', () => 1); tool('a', () => 2)`),
        ['refused-registration', /Register each name once/],
      ],
      'bad-name': [page(`tool('a b', () => 1)`), ['refused-registration', /1 to 128/]],
      'no-description': [extra(`description: ''`), ['refused-registration', /Give it a description/]],
      'text-schema': [extra(`inputSchema: '{}'`), 'refused-registration'],
      handler: [raw('handler() {}'), ['refused-registration', /Rename `handler`/]],
      'to-all': [extra('', `{ exposedTo: ['*'] }`), ['refused-registration', /takes no `\*`/]],
      'strict-mode': [
        page(
          `const c = new AbortController(); tool('a', () => 1, {}, c).catch(() => {}); c.abort(); tool('a', () => 1)`,
        ),
      ],

      navigator: [
        `<script>navigator.modelContext.provideContext({ tools: [{ name: 'a', description: 'A.', parameters: {}, execute() {} }] })</script>`,
        ['older-api', /provideContext/],
        ['misnamed-member', /Rename `parameters` to `inputSchema`/],
      ],
      'either-place': [
        `<script>(navigator.modelContext ?? document.modelContext).registerTool({ name: 'a', description: 'A.', execute() {} })</script>`,
      ],
      'window-event': [page(`addEventListener('toolactivated', () => {})`), 'older-api'],
      'no-such-event': [
        page(`document.modelContext.addEventListener('toolschanged', () => {})`),
        'unknown-event',
      ],
      'real-event': [page(`document.modelContext.addEventListener('toolchange', () => {})`)],

      'hint-outside': [extra('readOnlyHint: true'), 'misplaced-hint'],
      'hint-in-both': [extra(`readOnlyHint: true, ${READS}`)],
      destructive: [
        extra('annotations: { destructiveHint: true }'),
        ['unknown-hint', /Use `consequentialHint`/],
      ],
      'hint-as-text': [extra(`annotations: { readOnlyHint: 'false' }`), 'unknown-hint'],
      'both-vocabularies': [
        extra(
          'annotations: { destructiveHint: true, consequentialHint: true, idempotentHint: true, openWorldHint: true }',
        ),
      ],
      'signal-inside': [extra('signal: new AbortController().signal'), 'misnamed-member'],

      'second-as-signal': [
        raw(`execute: async ({ a, b }, signal) => fetch('/', { signal })`),
        'options-as-signal',
      ],
      minified: [raw('async execute(e,t){if(t.aborted)return}'), 'options-as-signal'],
      destructured: [raw(`execute: (input, { signal }) => fetch('/', { signal })`)],
      'as-options': [raw(`execute(input, options) { return fetch('/', { signal: options.signal }) }`)],
      shadowed: [raw('execute(e,t){return[].some(t=>t.aborted)}')],

      'to-path': [
        extra(READS, `{ exposedTo: ['https://pages.example/team/'] }`),
        ['loose-exposure', /all of https:\/\/pages.example/],
      ],
      'to-origin': [extra(READS, `{ exposedTo: ['https://team.example'] }`)],
      'action-exposed': [extra('', `{ exposedTo: ['https://team.example'] }`), 'exposed-action'],

      'on-window': [
        page(`{ const pay = () => 1; tool('checkout', pay); window.shop = { run: [pay] } }`),
        ['tool-on-window', /window.shop.run\[0\]/],
      ],
      namesake: [page(`tool('pay', () => 1); window.tools = { pay: () => 1 }`), 'tool-on-window'],
      declared: [page(`function pay() {} tool('pay', pay); tool('close', () => 1)`)],
      'reader-on-window': [page(`window.look = () => 1; tool('look', window.look, { ${READS} })`)],

      late: [
        page(`tool('a', () => 1); onload = () => setTimeout(() => tool('b', () => 1), 1700)`),
        'late-tool',
      ],
      announced: [page(`document.modelContext.waitForToolsUntil(wait(1700).then(() => tool('b', () => 1)))`)],
      churn: [
        page(
          `(async () => { for (let i = 0; i < 5; i++) { const c = new AbortController(); await tool('a', () => 1, {}, c); c.abort() } })()`,
        ),
        'tool-churn',
      ],
    }),
    ['--wait', '20'],
  ));
