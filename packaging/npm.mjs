// The files of the npm packages.
import {
  description,
  keywords,
  LICENCES,
  license,
  PLATFORMS,
  read,
  repository,
  server,
  version,
} from './project.mjs';

const packageOf = (platform) => `toolpage-${platform.name}`;

function withManifest(name, members, files) {
  const source = repository && { repository: { type: 'git', url: `git+${repository}.git` } };
  const manifest = { name, version, license, ...source, ...members };
  return { 'package.json': `${JSON.stringify(manifest, null, 2)}\n`, ...LICENCES, ...files };
}

export function launcherPackage() {
  const members = {
    description,
    keywords,
    mcpName: server.name,
    bin: { toolpage: 'toolpage.cjs' },
    engines: { node: '>=26' },
    optionalDependencies: Object.fromEntries(PLATFORMS.map((platform) => [packageOf(platform), version])),
  };
  return withManifest('toolpage', members, {
    'toolpage.cjs': read('packaging/npm/toolpage.cjs'),
    'README.md': read('packaging/README.md'),
    'skills/toolpage/SKILL.md': read('skills/toolpage/SKILL.md'),
  });
}

export function binaryPackage(platform, program, notices) {
  const members = {
    description: `The ${platform.name} binary of the toolpage package. Install that one.`,
    os: [platform.os],
    cpu: [platform.cpu],
    ...(platform.os === 'linux' && { libc: ['glibc'] }),
    // Yarn would otherwise keep it in a zip file, where it cannot run.
    preferUnplugged: true,
  };
  return withManifest(packageOf(platform), members, { [`bin/${program.name}`]: program, ...notices });
}

export function polyfillPackage() {
  const typed = (file) => ({ types: './polyfill.d.ts', default: file });
  const members = {
    description: "A polyfill of WebMCP's document.modelContext, with form tools and frames.",
    keywords: ['webmcp', 'polyfill', 'modelcontext'],
    type: 'module',
    sideEffects: true,
    types: './polyfill.d.ts',
    exports: {
      '.': typed('./polyfill.mjs'),
      './core': typed('./polyfill-core.mjs'),
      './polyfill.js': './polyfill.js',
      './polyfill-core.js': './polyfill-core.js',
      './package.json': './package.json',
    },
    dependencies: { 'webmcp-types': `^${JSON.parse(read('package.json')).devDependencies['webmcp-types']}` },
  };
  const builds = ['polyfill.js', 'polyfill.mjs', 'polyfill-core.js', 'polyfill-core.mjs'];
  return withManifest('toolpage-polyfill', members, {
    ...Object.fromEntries(builds.map((name) => [name, read(`crates/toolpage-host/assets/${name}`)])),
    'polyfill.d.ts': read('packaging/polyfill/polyfill.d.ts'),
    'README.md': read('packaging/polyfill/README.md'),
  });
}
