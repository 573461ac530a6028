// The notices of the crates that this platform's binary or a site's engine links, from their own files.
import fs from 'node:fs';
import path from 'node:path';
import { LICENCES, output } from './project.mjs';

const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
const NOT_LINKED = /(^|[\\/])(tests?|benches|examples)[\\/]|\.rs$/;
const RULE = `\n${'='.repeat(79)}\n`;

/** `cargo metadata` alone would add the crates that only the workspace's tests bring in. */
function linkedCrates(...selection) {
  const tree = ['tree', '--locked', ...selection, '--edges=normal,no-proc-macro', '--prefix=none'];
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
function noticesOf({ manifest_path, targets }, isWanted) {
  const folder = path.dirname(manifest_path);
  const texts = fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => NOTICE_FILE.test(path.basename(file)) && !NOT_LINKED.test(file) && isWanted(file))
    .sort()
    .map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(file).isFile())
    .map((file) => fs.readFileSync(file, 'utf8'));
  if (texts.length > 0) return texts;
  const source = fs.readFileSync(targets.find(({ kind }) => kind.includes('lib')).src_path, 'utf8');
  return (source.match(/\/\*[\s\S]*?\*\//g) ?? []).filter((comment) => /copyright|license/i.test(comment));
}

function notices(subject, crates, isWanted = () => true) {
  const byWords = new Map();
  for (const crate of crates) {
    for (const text of noticesOf(crate, (file) => isWanted(crate, file))) {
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
    `${subject} holds the Rust standard library (MIT OR Apache-2.0, by the Rust Project Developers) and these`,
    'crates, unmodified. The source of each is at https://crates.io/crates/NAME/VERSION. Their own licence',
    'files follow. A crate that ships none is under the standard text of the licence that it names.',
    '',
    ...list,
    '',
  ].join('\n');
  const sections = [...byWords.values()].map(({ text, users }) => `${[...users].join(', ')}:\n\n${text}`);
  return [introduction, ...sections].join(RULE);
}

export const thirdPartyNotices = () => ({
  'THIRD-PARTY-NOTICES.txt': notices('Toolpage', linkedCrates('--package=toolpage')),
});

/** For the files that `build` adds to a site. Taking MIT wherever it is a choice keeps them short. */
export function siteNotices() {
  const crates = linkedCrates('--package=toolpage-wasm', '--target=wasm32-unknown-unknown');
  const offersMit = ({ license }) => !license.includes(' AND ') && license.split(/ OR |\//).includes('MIT');
  const isWanted = (crate, file) => !(offersMit(crate) && /apache|unlicense/i.test(file));
  const own = [
    "The loader, runtime, polyfill, engine and stemmers in this folder are Toolpage's, under this licence.",
    'Where a crate below offers a choice of licences, it is used under MIT.',
    '',
    LICENCES['LICENSE-MIT'],
  ].join('\n');
  return [own, notices('The WebAssembly', crates, isWanted)].join(RULE).replaceAll('\r\n', '\n');
}
