import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';

export interface Loopback {
  origin: string;
  /** The hosts that were asked for through this server as a proxy. Each attempt was refused. */
  outbound: string[];
  close: () => Promise<void>;
}

/** A server on a free loopback port that is also a proxy sink. */
export async function serveLoopback(
  listener: RequestListener = (_, response) => response.writeHead(404).end(),
): Promise<Loopback> {
  const outbound: string[] = [];
  const server = createServer((request, response) => {
    if (request.url?.startsWith('/')) return listener(request, response);
    outbound.push(request.headers.host ?? 'unknown host');
    response.writeHead(403).end();
  });
  server.on('connect', (request, socket) => {
    outbound.push(request.url ?? 'unknown host');
    socket.on('error', () => undefined).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  // An idle connection that the server drops just as a client reuses it would show as a failed request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    outbound,
    close: async () => {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** A connection to a Unix socket, or undefined where nothing listens. */
export function tryConnect(socket: string): Promise<Socket | undefined> {
  const connection = connect(socket);
  return once(connection, 'connect').then(
    () => connection,
    () => undefined,
  );
}

export const isListening = async (socket: string): Promise<boolean> =>
  (await tryConnect(socket))?.destroy() !== undefined;
