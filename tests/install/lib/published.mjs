// Packages the binary under test as a release would, and serves the tarballs as an npm registry on loopback.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { BINARY, ROOT } from '../../lib/toolpage.mjs';
import { run, scratch, WORKFLOW } from './shell.mjs';

// A debug build's symbols would double the time that every package takes to compress.
export const STRIPPED = path.join(scratch(), 'toolpage');
await run(['strip', '-o', STRIPPED, BINARY]);

export const DIST = scratch();
await run([path.join(ROOT, 'scripts/package'), '--binary', STRIPPED, '--out', DIST], { env: WORKFLOW });

export const VERSION = (await run([BINARY, '--version'])).trim().split(' ')[1];
export const inDist = (pattern) =>
  path.join(
    DIST,
    fs.readdirSync(DIST).find((name) => pattern.test(name)),
  );

const others = scratch();
await run(['npm', 'pack', '--ignore-scripts', path.join(ROOT, 'node_modules/webmcp-types')], { cwd: others });

const tarballs = new Map();
export const MANIFESTS = new Map();
for (const file of [DIST, others].flatMap((dir) => fs.readdirSync(dir).map((name) => path.join(dir, name)))) {
  if (!file.endsWith('.tgz')) continue;
  const manifest = JSON.parse(await run(['tar', '-xzOf', file, 'package/package.json']));
  MANIFESTS.set(manifest.name, manifest);
  tarballs.set(manifest.name, file);
}

const registry = http.createServer((request, response) => {
  const [, name, tarball] = request.url.split('/');
  const manifest = MANIFESTS.get(name);
  if (!manifest) return response.writeHead(404).end('{}');
  if (tarball) return fs.createReadStream(tarballs.get(name)).pipe(response);
  const dist = { tarball: `http://${request.headers.host}/${name}/${name}.tgz` };
  const versions = { [manifest.version]: { ...manifest, dist } };
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ name, 'dist-tags': { latest: manifest.version }, versions }));
});
await once(registry.listen(0, '127.0.0.1').unref(), 'listening');

/** The environment in which npm knows that registry alone. */
export const NPM = {
  npm_config_registry: `http://127.0.0.1:${registry.address().port}`,
  npm_config_noproxy: '127.0.0.1',
  npm_config_cache: scratch(),
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
};

/** A new project, after `npm install ...args`. */
export async function npmProject(...args) {
  const cwd = scratch({ 'package.json': { type: 'module' } });
  await run(['npm', 'install', ...args], { cwd, env: NPM });
  return cwd;
}
