// Edits the manifests of a throwaway checkout for crates.io, and prints the crates that go there.
import fs from 'node:fs';
import { CRATES, read, repository } from './project.mjs';

// A published crate loses its workspace's profile, and `cargo install` would build a larger, slower binary.
const tables = read('Cargo.toml').split(/^(?=\[)/m);
const profile = tables.filter((table) => table.startsWith('[profile.release')).join('');

for (const { name, version, publish, manifest_path } of CRATES) {
  if (publish?.length === 0) continue;
  let manifest = fs.readFileSync(manifest_path, 'utf8');
  if (repository) manifest = manifest.replace('[package]\n', `[package]\nrepository = "${repository}"\n`);
  if (name === 'toolpage') manifest += `\n${profile.replace(/^#.*\n/gm, '')}`;
  fs.writeFileSync(manifest_path, manifest);
  console.log(`${name}@${version}`);
}
