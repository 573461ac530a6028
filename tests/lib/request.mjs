// An HTTP request to loopback whose path and Host are sent as given, which `fetch` does not allow.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

export async function request(port, path, { body, ...options } = {}) {
  const sent = http.request({ host: '127.0.0.1', port, path, agent: false, ...options }).end(body);
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
