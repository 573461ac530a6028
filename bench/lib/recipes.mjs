// A generated site whose pages register tools, for `check`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { timed } from './sampling.mjs';
import { ON_CHROMIUM, TOOLPAGE } from './toolpage.mjs';

const SCRIPT = `for (const [name, description] of [
  ['search_recipes', 'Finds recipes by dish or ingredient, and returns their titles.'],
  ['get_season', 'Returns the months in which a vegetable is at its best.'],
]) document.modelContext.registerTool({
  name, description, annotations: { readOnlyHint: true }, execute: ({ query }) => ({ query }),
  inputSchema: { type: 'object', properties: { query: { type: 'string', description: 'What to look up.' } } },
});`;

// One control has no description, so that there is a finding to check.
const TOOLS = `<script src="tools.js"></script>
<form toolname="subscribe" tooldescription="Signs up for the weekly letter.">
  <label>Email <input name="email" type="email"></label><input name="topic"><button>Subscribe</button>
</form>`;
/** Every fourth page has no tools and a clock, which is the kind that is tempting to wait for. */
const CLOCK = '<script>setInterval(() => { document.title = Date.now(); }, 1000)</script>';

export function writeRecipes(folder, count) {
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'tools.js'), SCRIPT);
  const name = (index) => (index % count === 0 ? 'index.html' : `recipe-${index % count}.html`);
  for (let index = 0; index < count; index++) {
    const links = [1, 7, 31].map((step) => `<a href="${name(index + step)}">Recipe ${step}</a>`).join(' ');
    fs.writeFileSync(
      path.join(folder, name(index)),
      `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Recipe ${index}</title></head><body>
<h1>Recipe ${index}</h1>${'<p>Chop the onions, and let them soften in oil over a low flame.</p>'.repeat(40)}${links}
${index % 4 === 3 ? CLOCK : TOOLS}</body></html>`,
    );
  }
}

/** The milliseconds that `check` takes on `count` of those pages. */
export async function timeCheck(run, target, count) {
  const { ms, output } = await timed(() => run.exec([TOOLPAGE, 'check', target, '--json'], ON_CHROMIUM));
  const { pages, tools, findings } = JSON.parse(output);
  assert.deepEqual([pages, tools], [count, 3]);
  const finding = findings.find(({ rule }) => rule === 'undescribed-control');
  assert.equal(finding.pages.length, count - Math.floor(count / 4));
  return ms;
}
