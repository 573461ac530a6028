// Serves a folder as a static host would, with gzip for text, and counts the bytes of all but the page itself.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { gzipSync } from 'node:zlib';

const COMPRESSED = { '.js': 'text/javascript', '.json': 'application/json' };

export async function serveCounting(folder, page) {
  const site = { bytes: 0 };
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, site.origin).pathname);
    if (request.url === '/search') {
      const html = `<!doctype html><html lang="en"><link rel="icon" href="data:,">${page}`;
      return response.writeHead(200, { 'content-type': 'text/html' }).end(html);
    }
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    const type = request.headers['accept-encoding']?.includes('gzip') && COMPRESSED[path.extname(file)];
    const body = type ? gzipSync(fs.readFileSync(file)) : fs.readFileSync(file);
    site.bytes += body.length;
    response.writeHead(200, type ? { 'content-type': type, 'content-encoding': 'gzip' } : {}).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site.origin = `http://127.0.0.1:${server.address().port}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}
