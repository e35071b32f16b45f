import { setTimeout as delay } from 'node:timers/promises';
import { BoundedMap } from '../base/bounded-map.js';
import { forgiving } from '../base/errors.js';
import type { Config } from '../config/config-schema.js';
import { Engine, type EngineListener } from '../engines/engine.js';
import type { Host } from '../host/host.js';
import type { FrameChannel } from '../wire/frame-channel.js';
import type { ClientRequest, NotificationMethod, NotificationParams, Reply } from '../wire/messages.js';
import { Peer } from '../wire/peer.js';
import { notificationFrame, resultFrame } from '../wire/write-frame.js';
import { ChatIds } from './chats/chat-ids.js';
import { Chats } from './chats/chats.js';
import { Executors } from './executors.js';
import { fromClient } from './from-client.js';
import { fromEngine } from './from-engine.js';
import { Handshake } from './handshake.js';
import { Lanes } from './lanes.js';
import { OBSERVERS } from './observers.js';
import { Prompts } from './prompts.js';

const LAST_REQUESTS_MS = 1000;

/** One client, its connection to the native engine, and its executors. It knows nothing of how they are connected. */
export class Session {
  readonly client: Peer;
  readonly native: Engine;
  readonly executors = new Executors(this);
  readonly engineListener: EngineListener = fromEngine(this);
  readonly handshake = new Handshake(Object.keys(OBSERVERS));
  readonly chats = new Chats();
  readonly ids: ChatIds;
  readonly prompts = new Prompts(this);
  readonly lanes: Lanes;
  /** The engine of each open MCP event stream. */
  readonly streams = new BoundedMap<string, Engine>(4096);
  /** Settles once the native engine's channel has closed, which either end can bring about. */
  readonly ended: Promise<void>;
  /** The config as it was when the client connected. */
  openingConfig: Promise<Config | undefined> | undefined;
  isClosing = false;
  #hasHungUp = false;
  #onEnded!: () => void;

  constructor(
    readonly host: Host,
    client: FrameChannel,
    native: FrameChannel,
  ) {
    this.ended = new Promise((resolve) => (this.#onEnded = resolve));
    this.ids = new ChatIds(host);
    this.client = new Peer(client);
    this.lanes = new Lanes(this.client.valve);
    this.native = new Engine(native, this.engineListener, this.client);
    client.open(fromClient(this));
  }

  /** Sends a request on, and its reply back. `onReply` may read or patch the reply, before any later frame is handled. */
  relay<Result>(request: ClientRequest<unknown>, engine: Engine, onReply?: (reply: Reply<Result>) => void): void {
    engine.send(request.id, request.bytes, (reply) => {
      forgiving(request.method, () => onReply?.(reply as Reply<Result>));
      // A client that has hung up gets no word of what an engine left unanswered, as without us.
      if (engine.isOpen || !this.#hasHungUp) this.toClient(reply.bytes, engine);
    });
    request.release();
  }

  /** Answers a request with a result of our own making. */
  answer(request: ClientRequest<unknown>, result: unknown): void {
    this.toClient(resultFrame(request.id, result));
  }

  notify<M extends NotificationMethod>(method: M, params: NotificationParams<M>): void {
    if (this.handshake.wants(method)) this.toClient(notificationFrame(method, params));
  }

  /** While the client is slow to read, `source` is paused. */
  toClient(frames: Buffer, source: Peer = this.client): void {
    this.client.write(this.ids.toClient(frames), source);
  }

  readonly warn = (summary: string): void => this.notify('configWarning', { summary, details: null });

  /** Lets go of every engine, once the requests that have come are on their way. */
  close(): void {
    if (this.isClosing) return;
    this.isClosing = true;
    this.#hasHungUp = this.native.isOpen;
    void Promise.race([this.lanes.settled(), delay(LAST_REQUESTS_MS, undefined, { ref: false })]).then(() => {
      this.executors.close();
      this.native.channel.close();
    });
  }

  /** The native engine has gone, and there is no session without it. */
  end(): void {
    this.close();
    this.host.notices.unsubscribe(this.warn);
    // Handlers that were waiting for it still have to answer.
    setImmediate(() => {
      this.client.channel.close();
      this.#onEnded();
    });
  }
}
