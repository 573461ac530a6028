// The notices of the crates that this platform's binary links, from their own files.
import fs from 'node:fs';
import path from 'node:path';
import { output } from './project.mjs';

const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
const NOT_LINKED = /(^|[\\/])(tests?|benches|examples)[\\/]|\.rs$/;
const RULE = `\n${'='.repeat(79)}\n`;

/** `cargo metadata` alone would add the crates that only the workspace's tests bring in. */
function linkedCrates() {
  const tree = ['tree', '--locked', '--package=toolpage', '--edges=normal,no-proc-macro', '--prefix=none'];
  const lines = output('cargo', ...tree).split('\n');
  const linked = new Set(lines.map((line) => line.trim().split(' ', 2).join(' ')));
  const metadata = output(
    'cargo',
    'metadata',
    '--locked',
    '--format-version=1',
    '--filter-platform=host-tuple',
  );
  return JSON.parse(metadata).packages.filter(
    ({ name, version, source }) => source && linked.has(`${name} v${version}`),
  );
}

/** A crate with no such file may have its notice in a comment of its main source file. */
function noticesOf({ manifest_path, targets }) {
  const folder = path.dirname(manifest_path);
  const texts = fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => NOTICE_FILE.test(path.basename(file)) && !NOT_LINKED.test(file))
    .sort()
    .map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(file).isFile())
    .map((file) => fs.readFileSync(file, 'utf8'));
  if (texts.length > 0) return texts;
  const source = fs.readFileSync(targets.find(({ kind }) => kind.includes('lib')).src_path, 'utf8');
  return (source.match(/\/\*[\s\S]*?\*\//g) ?? []).filter((comment) => /copyright|license/i.test(comment));
}

export function thirdPartyNotices() {
  const crates = linkedCrates();
  const byWords = new Map();
  for (const crate of crates) {
    for (const text of noticesOf(crate)) {
      const words = text.replace(/\s+/g, ' ').trim();
      if (!byWords.has(words)) byWords.set(words, { text, users: new Set() });
      byWords.get(words).users.add(crate.name);
    }
  }
  const list = crates.map(({ name, version, license, authors }) => {
    const credit = authors.length > 0 ? `, by ${authors.join(', ')}` : '';
    return `${name} ${version} (${license})${credit}`;
  });
  const introduction = [
    'Toolpage holds the Rust standard library (MIT OR Apache-2.0, by the Rust Project Developers) and these',
    'crates, unmodified. The source of each is at https://crates.io/crates/NAME/VERSION. Their own licence',
    'files follow. A crate that ships none is under the standard text of the licence that it names.',
    '',
    ...list,
    '',
  ].join('\n');
  const sections = [...byWords.values()].map(({ text, users }) => `${[...users].join(', ')}:\n\n${text}`);
  return { 'THIRD-PARTY-NOTICES.txt': [introduction, ...sections].join(RULE) };
}
