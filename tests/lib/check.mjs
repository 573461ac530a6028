// Checks many small pages in one run, and sorts the findings by page.
import assert from 'node:assert/strict';
import { answer } from './scenes.mjs';
import { page, serve } from './site.mjs';
import { user } from './toolpage.mjs';

/**
 * `cases` maps a name to `[route, ...expected]`, and each page is served at `/NAME`. An expectation is a rule's name,
 * or `[rule, pattern]` where the pattern is for its message. Only the rules that some case expects are run.
 */
export async function checkCases(t, casesOf, flags = [], routes = {}) {
  const site = await serve(t, routes);
  const cases = Object.entries(casesOf(site));
  for (const [name, [route]] of cases) site.routes[`/${name}`] = route;
  site.routes['/'] = page('', cases.map(([name]) => `<a href="/${name}">case</a>`).join(''));
  const rules = new Set(cases.flatMap(([, [, ...expected]]) => expected.map((each) => [each].flat()[0])));
  const report = await user(t).json('check', site.url(), '--crawl', '--select', [...rules].join(), ...flags);
  assert.ok(report.findings, report.error);
  const findingsOn = (name) => report.findings.filter(({ pages }) => pages.includes(site.url(`/${name}`)));
  for (const [name, [, ...expected]] of cases) {
    await t.test(name, () => {
      const found = findingsOn(name);
      const wanted = expected.map((each) => [each].flat());
      const said = found.map(({ rule, message, fix }) => `${rule}: ${message} ${fix}`);
      assert.deepEqual(
        found.map(({ rule }) => rule).sort(),
        wanted.map(([rule]) => rule).sort(),
        said.join('\n') || 'no findings',
      );
      for (const [rule, pattern = /./] of wanted)
        assert.ok(
          said.some((text) => text.startsWith(rule) && pattern.test(text)),
          `${pattern} is not in:\n${said.join('\n')}`,
        );
    });
  }
  return { site, report, findingsOn };
}

export const withHeaders = (headers, html) => answer(200, html, headers);

export function trialToken(claims) {
  const payload = Buffer.from(
    JSON.stringify({ origin: 'https://shop.example:443', feature: 'WebMCP', ...claims }),
  );
  const head = Buffer.alloc(69, 2);
  head.writeUInt32BE(payload.length, 65);
  return Buffer.concat([head, payload]).toString('base64');
}
