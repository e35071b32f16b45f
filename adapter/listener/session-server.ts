import { createServer, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { JsonStore } from '../base/json-store.js';
import { connectEngine } from '../engines/connect-engine.js';
import type { ListeningEngine } from '../engines/listening-engine.js';
import type { Host } from '../host/host.js';
import type { Session } from '../session/core/session.js';
import { openSession } from '../session/open-session.js';
import { MAX_FRAGMENT_BYTES, WEBSOCKET_OPTIONS, websocketChannel } from '../wire/websocket-channel.js';

const MAX_CONNECTIONS = 256;
const FLUSH_MS = 2000;

/** Gives each WebSocket client a session, with a connection of its own to the one native engine. */
export class SessionServer {
  readonly server = createServer((_, response) => response.writeHead(426, { upgrade: 'websocket' }).end());
  /** Clients wait for this engine, and are hung up on if it cannot start. */
  open!: (engine: Promise<ListeningEngine>) => void;
  readonly #engine = new Promise<ListeningEngine>((resolve) => (this.open = resolve));
  readonly #webSockets = new WebSocketServer({ ...WEBSOCKET_OPTIONS, noServer: true });

  constructor(private readonly host: Host) {
    this.#engine.catch(() => {});
    this.server.maxConnections = MAX_CONNECTIONS;
    this.server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => {});
      this.#accept(request, socket, head).catch(() => socket.destroy());
    });
    this.#webSockets.on('headers', (headers) => {
      headers.push(`x-codex-websocket-max-unfragmented-message-bytes: ${MAX_FRAGMENT_BYTES}`);
    });
  }

  /** Once the native engine goes, each session tells its client and hangs up. This waits for that, though not for long. */
  async ended(): Promise<void> {
    const hungUp = new Promise((resolve) => this.#webSockets.close(resolve));
    await Promise.race([hungUp.then(() => JsonStore.settled()), delay(FLUSH_MS)]);
  }

  async #accept(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const native = await connectEngine(await this.#engine);
    let session: Session | undefined;
    // A failed handshake makes no call.
    this.#webSockets.handleUpgrade(request, socket, head, (webSocket) => {
      session = openSession(this.host, websocketChannel(webSocket, socket), native);
    });
    if (!session) native.close();
  }
}
