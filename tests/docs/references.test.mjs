// What the manual's prose points to has to exist: files, headings, commands and options.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { BINARY, ROOT } from '../lib/toolpage.mjs';
import { anchorsOf, inlineCodeOf, linksOf, MANUAL, PAGES, textOf } from './lib/markdown.mjs';

const relativeLinksOf = (page) =>
  linksOf(textOf(page))
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [file, anchor] = link.split('#');
      return { link, anchor, file: file ? path.join(path.dirname(page), decodeURI(file)) : page };
    });

test('every relative link and anchor resolves', () => {
  const resolves = ({ file, anchor }) =>
    fs.existsSync(path.join(ROOT, file)) && (!anchor || anchorsOf(textOf(file)).includes(anchor));
  const links = PAGES.flatMap((page) => relativeLinksOf(page).map((link) => ({ page, ...link })));
  assert.ok(links.some(({ anchor }) => anchor));
  assert.deepEqual(
    links.filter((link) => !resolves(link)).map(({ page, link }) => `${page}: ${link}`),
    [],
  );
});

test('the README leads to every page of the manual', () => {
  const linked = relativeLinksOf('README.md').map(({ file }) => file);
  assert.deepEqual(
    MANUAL.filter((page) => page.startsWith('docs/') && !linked.includes(page)),
    [],
  );
});

test('every command, option and variable in inline code exists', () => {
  const help = (...command) => execFileSync(BINARY, [...command, '--help'], { encoding: 'utf8' });
  const found = (text, pattern) => [...text.matchAll(pattern)].map(([, word]) => word);
  const optionsIn = (text) => found(text, /^ +(?:-\w, )?(--[\w-]+)/gm);
  const overview = help();
  const commands = found(overview, /^ {2}([a-z]+) {2}/gm).filter((name) => name !== 'help');
  const options = new Map(commands.map((name) => [name, optionsIn(help(name))]));
  const anyOption = [...optionsIn(overview), ...[...options.values()].flat()];
  const chromiumOptions = ['--no-sandbox'];

  function exists(code) {
    const named = found(code, /(?:^|[ [])(--[a-z][\w-]*)/g);
    const [first, second] = code.split(' ');
    if (/^TOOLPAGE_\w+$/.test(code)) return overview.includes(`  ${code} `);
    if (first === 'toolpage' && second && !/^(-|[A-Z])/.test(second))
      return options.has(second) && named.every((option) => options.get(second).includes(option));
    if (options.has(first)) return named.every((option) => options.get(first).includes(option));
    if (first !== 'toolpage' && !first.startsWith('--')) return true;
    return named.every((option) => [...anyOption, ...chromiumOptions].includes(option));
  }

  const wrong = ['toolpage bulid', 'toolpage call --probe', 'build --yes', '--nope', 'TOOLPAGE_NOPE'];
  assert.deepEqual(wrong.filter(exists), []);
  const missingFrom = (page) =>
    inlineCodeOf(textOf(page))
      .filter((code) => !exists(code))
      .map((code) => `${page}: ${code}`);
  assert.deepEqual(PAGES.filter((page) => page !== 'docs/install.md').flatMap(missingFrom), []);
});
