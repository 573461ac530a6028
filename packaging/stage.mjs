// Lays out every package around a binary, for scripts/package to pack: node stage.mjs BINARY FOLDER
import fs from 'node:fs';
import path from 'node:path';
import { thirdPartyNotices } from './notices.mjs';
import { binaryPackage, launcherPackage, polyfillPackage } from './npm.mjs';
import { LICENCES, output, PLATFORMS, read, server, version } from './project.mjs';
import { wheel } from './wheel.mjs';

const COMPLETIONS = {
  bash: 'toolpage.bash',
  zsh: '_toolpage',
  fish: 'toolpage.fish',
  powershell: '_toolpage.ps1',
};

function fail(message) {
  console.error(`package: ${message}`);
  process.exit(2);
}

const [binary, stage] = process.argv.slice(2).map((argument) => path.resolve(argument));
const platform = PLATFORMS.find(({ os, cpu }) => os === process.platform && cpu === process.arch);
if (!platform) fail(`add ${process.platform} on ${process.arch} to PLATFORMS in packaging/project.mjs first`);
if (!/^\d+\.\d+\.\d+$/.test(version)) fail(`PyPI and npm spell ${version} differently; use three numbers`);
if (!fs.existsSync(binary)) fail(`there is no ${binary}; leave out --binary to build one`);
const said = output(binary, '--version').trim();
if (said !== `toolpage ${version}`) fail(`${binary} is "${said}", but this is ${version}; build it again`);

const program = { name: platform.os === 'win32' ? 'toolpage.exe' : 'toolpage', path: binary };
const notices = thirdPartyNotices();
const completions = Object.entries(COMPLETIONS).map(([shell, file]) => [
  `completions/${file}`,
  output(binary, 'completions', shell),
]);

const folders = {
  '.': { 'server.json': `${JSON.stringify(server, null, 2)}\n` },
  'npm/launcher': launcherPackage(),
  'npm/binary': binaryPackage(platform, program, notices),
  'npm/polyfill': polyfillPackage(),
  wheel: wheel(platform, program, notices),
  [`archive/toolpage-${version}-${platform.name}`]: {
    [program.name]: program,
    'README.md': read('packaging/README.md'),
    'skills/toolpage/SKILL.md': read('skills/toolpage/SKILL.md'),
    ...LICENCES,
    ...notices,
    ...Object.fromEntries(completions),
  },
};

for (const [folder, files] of Object.entries(folders)) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(stage, folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (content === program) fs.copyFileSync(binary, file);
    else fs.writeFileSync(file, content);
  }
}
