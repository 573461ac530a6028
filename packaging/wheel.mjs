// The files of the wheel, but for its RECORD, which `wheel pack` writes.
import {
  description,
  keywords,
  LICENCES,
  license,
  output,
  read,
  repository,
  server,
  version,
} from './project.mjs';

/** The oldest 2.x that has all that the binary asks for, given what `readelf --version-info` prints. */
export function oldestGlibc(versionInfo) {
  const minors = [...versionInfo.matchAll(/Name: GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor));
  if (minors.length === 0)
    throw new Error('The binary does not use glibc, as the Linux packages say it does.');
  // Packed relocations are asked for by a name with no number in it.
  if (versionInfo.includes('GLIBC_ABI_DT_RELR')) minors.push(36);
  return Math.max(...minors);
}

function platformTag({ os, machine }, binary) {
  if (os === 'win32') return `win_${machine}`;
  if (os === 'darwin') return `macosx_${process.env.MACOSX_DEPLOYMENT_TARGET.replace('.', '_')}_${machine}`;
  return `manylinux_2_${oldestGlibc(output('readelf', '--version-info', binary))}_${machine}`;
}

const headers = (...lines) => `${lines.filter(Boolean).join('\n')}\n`;

export function wheel(platform, program, notices) {
  const info = `toolpage-${version}.dist-info`;
  const licences = Object.entries({ ...LICENCES, ...notices });
  const metadata = headers(
    'Metadata-Version: 2.4',
    'Name: toolpage',
    `Version: ${version}`,
    `Summary: ${description}`,
    `Keywords: ${keywords.join(',')}`,
    `License-Expression: ${license}`,
    ...licences.map(([name]) => `License-File: ${name}`),
    repository && `Project-URL: Repository, ${repository}`,
    'Description-Content-Type: text/markdown',
  );
  return {
    [`toolpage-${version}.data/scripts/${program.name}`]: program,
    // The MCP registry looks for this mark in the description.
    [`${info}/METADATA`]: `${metadata}\n${read('packaging/README.md')}\n<!-- mcp-name: ${server.name} -->\n`,
    [`${info}/WHEEL`]: headers(
      'Wheel-Version: 1.0',
      `Generator: toolpage ${version}`,
      'Root-Is-Purelib: false',
      `Tag: py3-none-${platformTag(platform, program.path)}`,
    ),
    ...Object.fromEntries(licences.map(([name, text]) => [`${info}/licenses/${name}`, text])),
  };
}
