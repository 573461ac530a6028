// A web server on loopback whose pages the test writes.
import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

/** A page whose script can use `tool(name, execute, extra, options)` and `wait(ms)`. */
export function page(script = '', body = '') {
  return `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body>${body}<script>
    const tool = (name, execute, extra = {}, options = {}) =>
      document.modelContext.registerTool({ name, description: 'Test tool.', execute, ...extra }, options);
    const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    ${script}
  </script>`;
}

/**
 * Serves `routes` until the test ends. A route is HTML, or a handler `(request, response)`.
 * Paths under /hold/ are never answered until `release(path)`; those under /signal/ get 204.
 */
export async function serve(t, routes = {}) {
  const events = new EventEmitter().setMaxListeners(0);
  const held = new Map();
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const { pathname: path, search } = new URL(request.url, 'http://site');
    const body = await text(request).catch(() => '');
    const route = routes[path];
    if (path.startsWith('/hold/')) held.set(path, response);
    else if (path.startsWith('/signal/')) response.writeHead(204).end();
    else if (typeof route === 'function') route(Object.assign(request, { body }), response);
    else
      response
        .writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html' })
        .end(route ?? 'Not found');
    requests.push({ path, search, method: request.method, host: request.headers.host, body });
    events.emit('request');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address();
  const site = {
    server,
    routes,
    requests,
    port,
    origin: `http://127.0.0.1:${port}`,
    /** The same server as another site. */
    otherOrigin: `http://localhost:${port}`,
    url: (path = '/') => site.origin + path,
    count: (path) => requests.filter((request) => request.path === path).length,
    /** Resolves once `path` has been asked for `times` times in all. */
    async requested(path, times = 1) {
      while (site.count(path) < times) await once(events, 'request');
      return requests.findLast((request) => request.path === path);
    },
    async release(path, body = '', headers = {}) {
      while (!held.has(path)) await once(events, 'request');
      held.get(path).writeHead(200, headers).end(body);
      held.delete(path);
    },
  };
  return site;
}
