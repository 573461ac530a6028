// Follows each page of the manual with the real binary. lib/blocks.mjs has the comments that can mark a block.
import assert from 'node:assert/strict';
import test from 'node:test';
import { followPage } from './lib/blocks.mjs';
import { MANUAL, stepsOf, textOf } from './lib/markdown.mjs';

for (const page of MANUAL.filter((page) => stepsOf(textOf(page)).length > 0))
  test(`${page} works as written`, (t) => followPage(t, page, textOf(page)));

test('a page that is wrong does not pass', async (t) => {
  const block = (language, code, comment) =>
    `${comment ? `<!-- ${comment} -->\n\n` : ''}\`\`\`${language}\n${code}\n\`\`\`\n`;
  const wrong = [
    [block('toml', 'ask = true'), /nothing runs this block/],
    [block('toml', 'ask = true', 'flie: a.toml'), /"flie" is not one of/],
    [block('json', '[]', 'file: evals.json'), /nothing loads evals\.json/],
    [
      block('toml', 'sight = 1', 'file: toolpage.toml') + block('sh', 'toolpage build examples/flights'),
      /sight/,
    ],
    [block('sh', 'toolpage pages   # exit code 1'), /exit code 0/],
    [block('console', '$ toolpage pages\nNo page is…\nmore'), /The manual shows/],
    [block('sh', 'toolpage login --profile shop', 'not run: an account'), /required arguments/],
    [block('sh', 'client add -- toolpage mcp --htp 1', 'not run: a client'), /unexpected argument/],
    ['<!-- not run: nothing follows -->\n', /has no block/],
  ];
  for (const [text, complaint] of wrong) await assert.rejects(followPage(t, 'sample', text), complaint);
});
