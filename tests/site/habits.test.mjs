// The habits of generators and of hand-written pages, read back as a model gets them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { author } from '../lib/project.mjs';

const START = '<!doctype html><title>T</title>';
const inMain = (body) => `${START}<main>${body}</main>`;

async function built(t, html) {
  const me = author(t, { 'dist/index.html': html });
  const { code, stderr } = await me.run('build', 'dist');
  assert.equal(code, 0, stderr);
  return me;
}

const read = async (me) => (await me.json('call', 'dist/toolpage/manifest.json', 'read_page', 'url=/')).value;

for (const [habit, html, expected] of [
  [
    'line numbers within a listing are not code',
    inMain('<pre><span class="linenos">1</span>a\n<span style="user-select: none">2</span>b</pre>'),
    '```\na\nb\n```',
  ],
  [
    'nor are those in a column beside it',
    inMain('<table><tr><td class="linenos"><pre>1\n2</pre><td><pre class="linenos">a\nb</pre></table>'),
    '```\na\nb\n```',
  ],
  ['the same class on prose hides nothing', inMain('<p class="gutter ln">Kept</p>'), 'Kept'],
  [
    'removed and added lines say which they are',
    inMain('<pre><code><div class="ec-line del">old</div><div class="ec-line ins">new</div></code></pre>'),
    '```\n- old\n+ new\n```',
  ],
  [
    'a task says whether it is done',
    inMain('<ul><li><input type=checkbox disabled checked> Moor<li><input type=checkbox disabled> Sail</ul>'),
    '- [x] Moor\n- [ ] Sail',
  ],
  [
    'each panel follows the name of its tab',
    inMain(`<div role=tablist><button role=tab id=a>Sea</button><button role=tab id=b>Air</button></div>
      <div role=tabpanel aria-labelledby=a>Boat</div><div role=tabpanel aria-labelledby=b style="display:none">Kite</div>`),
    '**Sea**\n\nBoat\n\n**Air**\n\nKite',
  ],
  [
    'a tab that names no panel stays where it is',
    inMain('<ul role=tablist><li><a role=tab id=a>Sea</a></ul><div role=tabpanel>Boat</div>'),
    '- Sea\n\nBoat',
  ],
  [
    'links that only a style sheet keeps apart are separate words',
    inMain(
      '<a href=/a>Sea</a><a href=/b>Air</a><span>Land</span> <a href=/c>boat</a>s <a href=/d>海</a><span>へ</span>',
    ),
    '[Sea](/a) [Air](/b) Land [boat](/c)s [海](/d)へ',
  ],
  [
    'a callout keeps its title',
    inMain('<aside aria-label="Danger"><p aria-hidden="true">Danger</p><p>Deep water.</p></aside>'),
    '**Danger**\n\nDeep water.',
  ],
  [
    'cells stay in their columns beside ones that span',
    inMain(
      '<table><tr><th colspan=2>When<th>What<tr><td rowspan=2>Mon<td>9<td>Talk<tr><td>10<td>Tea</table>',
    ),
    '| When | | What |\n| --- | --- | --- |\n| Mon | 9 | Talk |\n| | 10 | Tea |',
  ],
  [
    'a formula is its source',
    inMain(
      '<math><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation encoding="application/x-tex">\\frac{1}{2}</annotation></math>',
    ),
    '$\\frac{1}{2}$',
  ],
  [
    'a hidden main is not the content',
    `${START}<main hidden>No</main><dialog><main>No</main></dialog><main>Yes</main>`,
    'Yes',
  ],
  ['unless there is no other', `${START}<div style="display:none"><main>Yes</main></div>`, 'Yes'],
  [
    'a header and footer are known by their ids',
    `${START}<div id=header><h1>Site</h1></div><p>Text</p><div id=footer>Legal</div>`,
    'Text',
  ],
  [
    'a page that reloads itself is no redirect',
    `${START}<meta http-equiv=refresh content="5; url=index.html"><p>Scores`,
    'Scores',
  ],
  [
    'items have the numbers that a browser shows',
    inMain(
      '<ol start=" 4th"><li>a<li value=9>b<li>c<li value=x>d</ol><ol reversed><li>e<li>f</ol><ul><li value=2>g</ul>',
    ),
    '4. a\n9. b\n10. c\n11. d\n\n2. e\n1. f\n\n- g',
  ],
  ['cells need no row', inMain('<table>Note<td>Sea<td>Air</table>'), 'Note\n\nSea\n\nAir'],
  [
    'a hidden group of rows is not read',
    inMain('<table><tr><td>A</tr><tbody hidden><tr><td>B</table>'),
    '| A |\n| --- |',
  ],
  [
    'text that elements divide is still not markup',
    inMain('<span>&lt;</span>b> Go!<a href=/x>x</a>'),
    '\\<b> Go\\![x](/x)',
  ],
  ['a heading within a heading is part of it', inMain('<h2>Sea<div><h3>Air</h3></div></h2>'), '## Sea Air'],
  ['a base that is no address is a path', `${START}<base href="é:"><a href=x>y</a>`, '[y](/x)'],
  ['ISO-2022-JP is decoded', `${START}<meta charset=iso-2022-jp><p>\x1b$BI=<(\x1b(B</p>`, '表示'],
]) {
  test(habit, async (t) => {
    const me = await built(t, html);
    assert.equal(await read(me), `# T\n\n${expected}`);
    assert.equal((await me.run('build', 'dist', '--check')).code, 0);
  });
}

test('a long attribute costs once, and not for each use', { timeout: 30_000 }, async (t) => {
  const names = (prefix) => Array.from({ length: 40_000 }, (_, i) => prefix + i).join(' ');
  const links = '<a href=x>y</a>'.repeat(4000);
  const html = `${START}<base href="/${'a/'.repeat(40_000)}"><p data-toolpage="${names('tool')}" ${names('a')}>${links}`;
  assert.equal(await read(await built(t, html)), `# T\n\n${'[y](/x) '.repeat(4000).trim()}`);
});
