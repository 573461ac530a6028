// What every package says of itself. Cargo's manifests are the one source, and the workflow gives the repository.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const ROOT = path.join(import.meta.dirname, '..');
export const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');

export const output = (command, ...args) =>
  execFileSync(command, args, { cwd: ROOT, encoding: 'utf8', maxBuffer: 2 ** 28 });

export const CRATES = JSON.parse(output('cargo', 'metadata', '--no-deps', '--format-version=1')).packages;
export const { version, description, license, keywords } = CRATES.find(({ name }) => name === 'toolpage');
export const LICENCES = { 'LICENSE-MIT': read('LICENSE-MIT'), 'LICENSE-APACHE': read('LICENSE-APACHE') };

const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;
export const repository = GITHUB_REPOSITORY && `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;

/** The entry for the MCP registry. Outside a release, its owner stays a placeholder. */
export const server = JSON.parse(read('server.json').replaceAll('VERSION', version));
if (repository) {
  server.name = server.name.replace('OWNER', GITHUB_REPOSITORY.split('/')[0]);
  server.repository = { url: repository, source: 'github' };
}

/** `os` and `cpu` are as Node has them, and `machine` as a wheel's tag has it. */
export const PLATFORMS = [
  { name: 'linux-x64', os: 'linux', cpu: 'x64', machine: 'x86_64' },
  { name: 'linux-arm64', os: 'linux', cpu: 'arm64', machine: 'aarch64' },
  { name: 'darwin-x64', os: 'darwin', cpu: 'x64', machine: 'x86_64' },
  { name: 'darwin-arm64', os: 'darwin', cpu: 'arm64', machine: 'arm64' },
  { name: 'windows-x64', os: 'win32', cpu: 'x64', machine: 'amd64' },
];
