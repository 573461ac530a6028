// Just enough of a WebSocket server to see whether a message arrives.
import { createHash } from 'node:crypto';

const HANDSHAKE_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const isMessage = (frame) => [1, 2].includes(frame[0] & 0x0f);

/** Has `site` accept WebSockets. Returns a list that gains the socket's path for each message. */
export function acceptSockets(t, site) {
  const messages = [];
  site.server.on('upgrade', ({ headers, url }, socket) => {
    t.after(() => socket.destroy());
    const accept = createHash('sha1')
      .update(headers['sec-websocket-key'] + HANDSHAKE_GUID)
      .digest('base64');
    socket.on('error', () => {}).on('data', (frame) => isMessage(frame) && messages.push(url));
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
  });
  return messages;
}
