// Serves the fixtures on a free loopback port. The returned object can be adjusted per run:
// `mounts` maps URL prefixes to directories, `head` is markup added to every fixture page,
// `connect` lists the extra endpoints that pages may reach.
import { once } from 'node:events';
import fs from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';

const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
};

export async function serve() {
  const site = { mounts: {}, head: '', connect: '', requests: [] };
  const server = http.createServer(async (request, response) => {
    site.requests.push(request.url);
    const { pathname } = new URL(request.url, site.origin);
    const [prefix, dir] = Object.entries(site.mounts).find(([p]) => pathname.startsWith(p)) ?? [
      '/',
      path.join(import.meta.dirname, '../fixtures'),
    ];
    let body = await fs.readFile(path.join(dir, pathname.slice(prefix.length))).catch(() => null);
    if (!body) return response.writeHead(404).end();
    const type = TYPES[path.extname(pathname)] ?? 'application/octet-stream';
    if (type === 'text/html' && !pathname.startsWith('/vendor/')) {
      body = String(body).replace('<head>', `<head>${site.head}`);
    }
    response.writeHead(200, {
      'content-type': `${type}; charset=utf-8`,
      'content-security-policy': `connect-src 'self' ${site.connect}`,
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site.origin = `http://127.0.0.1:${server.address().port}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}

export async function freePort() {
  const server = http.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
