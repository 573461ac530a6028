// How findings are chosen and printed, and what they do to the exit code.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, user } from '../lib/toolpage.mjs';

const SCRIPT = `const base = { annotations: { readOnlyHint: true }, execute: () => 'Soup' };
document.modelContext.registerTool({ ...base, name: 'get_menu', description: 'Returns the dishes of a day.',
  inputSchema: { type: 'object', properties: {}, required: ['day\\n::error::50%'] } });
document.modelContext.registerTool({ ...base, name: 'menu.wines', description: 'Returns the wine list.' });
`;
const PAGE = '<!doctype html><meta charset="utf-8"><script src="/tools.js"></script>';
const MESSAGE = String.raw`"day\n::error::50%" is required, but is not a property of the input.`;

function author(t, config) {
  const me = user(t);
  fs.mkdirSync(path.join(me.dir, 'site'));
  const files = { 'site/tools.js': SCRIPT, 'site/index.html': PAGE, 'site/wine.html': PAGE };
  for (const [name, text] of Object.entries(config ? { ...files, 'toolpage.toml': config } : files))
    fs.writeFileSync(path.join(me.dir, name), text);
  return me;
}

const brief = ({ code, findings }) => [code, ...findings.map(({ severity, rule }) => `${severity} ${rule}`)];

test('every format gives the place, and a fault on two pages is one finding', async (t) => {
  const me = author(t);
  const { code, findings } = await me.json('check', 'site');
  assert.deepEqual(brief({ code, findings }), [1, 'error unknown-required', 'warning client-name']);
  const { message, tool, url, line, column, pages } = findings[0];
  assert.deepEqual([message, tool, url, line], [MESSAGE, 'get_menu', 'site/tools.js', 2]);
  assert.deepEqual(pages, ['site/index.html', 'site/wine.html']);

  const { stdout: shown } = await me.run('check', 'site');
  assert.ok(
    shown.startsWith(`error[unknown-required]: get_menu: ${MESSAGE}\n --> site/tools.js:2:${column}\n`),
    shown,
  );
  assert.match(
    shown,
    /^2 \| document\.modelContext\.registerTool\(.*\n.*\^+\n.*\n.* = on: 2 pages.*\n.* = why: .*\n.* = fix: /m,
  );
  assert.ok(shown.endsWith('Checked 2 tools on 2 pages: 1 error, 1 warning.\n'));

  const commands = (await me.run('check', 'site', '--format', 'github')).stdout.match(/^\s*::.*?::/gm);
  assert.deepEqual(commands, [
    `::error title=unknown-required,file=site/tools.js,line=2,col=${column}::`,
    `::warning title=client-name,file=site/tools.js,line=4,col=${column}::`,
  ]);

  const [run] = JSON.parse((await me.run('check', 'site', '--format', 'sarif')).stdout).runs;
  assert.deepEqual(run.results[0].locations[0].physicalLocation, {
    artifactLocation: { uri: 'site/tools.js' },
    region: { startLine: 2, startColumn: column },
  });
  assert.ok(run.results.every(({ ruleId }) => run.tool.driver.rules.some(({ id }) => id === ruleId)));
});

test('the config sets severities, budgets and ignores, and flags override it', async (t) => {
  const me = author(
    t,
    `[collections.talks]
     from = "not-in-this-checkout"
     [check]
     rules = { client-name = "off", long-description = "note" }
     budgets.description = 25
     ignore = [{ rules = ["unknown-required"], tool = "get_*" }]`,
  );
  const configured = await me.json('check', 'site');
  assert.deepEqual([...brief(configured), configured.ignored], [0, 'note long-description', 1]);
  const flags = [
    '--select',
    'client-name,missing-title',
    '--ignore',
    'missing-title',
    '--fail-on',
    'warning',
  ];
  assert.deepEqual(brief(await me.json('check', 'site', ...flags)), [1, 'warning client-name']);
});

test('a mistake in a rule’s name or in the config is told before a browser starts', async (t) => {
  const me = author(t);
  me.env.TOOLPAGE_BROWSER = path.join(me.dir, 'no-browser');
  const misspelt = await me.json('check', 'site', '--ignore', 'long-descripton');
  assert.equal(misspelt.code, 2);
  assert.match(misspelt.error, /Did you mean "long-description"\?/);
  for (const [line, message] of [
    ['rules.no-tool = "off"', '"no-tool" is not a rule. Did you mean "no-tools"?'],
    ['rules.no-tools = "warn"', 'Did you mean "warning"?'],
    ['budgets.tool = 3', 'Did you mean "tools"?'],
    ['ignore = [{ rules = ["no-tool"] }]', 'Did you mean "no-tools"?'],
    ['ignore = [{}]', 'this would ignore every finding.'],
    ['ignore = [{ url = "/[" }]', 'unclosed character class'],
  ]) {
    fs.writeFileSync(path.join(me.dir, 'ci.toml'), `[check]\n${line}\n`);
    const { code, error } = await me.json('check', 'site', '--config', 'ci.toml');
    assert.ok(code === 2 && error.startsWith('ci.toml:2: ') && error.includes(message), error);
  }
});

test('the rules are listed and explained with no page', async (t) => {
  const me = user(t);
  const manual = path.join(ROOT, 'docs/rules');
  const { rules } = await me.json('check', '--list-rules');
  assert.deepEqual(
    ['README.md', ...rules.map(({ name }) => `${name}.md`)].sort(),
    fs.readdirSync(manual).sort(),
  );
  const { stdout } = await me.run('check', '--explain', 'page-drift');
  assert.equal(stdout, fs.readFileSync(path.join(manual, 'page-drift.md'), 'utf8'));
});
