import { setTimeout as delay } from 'node:timers/promises';
import { forgiving } from '../../base/errors.js';
import { StateHolder } from '../../base/state-holder.js';
import type { Config } from '../../config/config-schema.js';
import { Engine, type EngineListener } from '../../engines/engine.js';
import type { Host } from '../../host/host.js';
import type { FrameChannel, FrameReceiver } from '../../wire/frame-channel.js';
import type {
  ClientRequest,
  Notification,
  NotificationMethod,
  NotificationParams,
  OnReply,
} from '../../wire/messages.js';
import { Peer } from '../../wire/peer.js';
import { notificationFrame, resultFrame } from '../../wire/write-frame.js';
import { ChatIds } from '../chat/chat-ids.js';
import { Chats } from '../chat/chats.js';
import { Executors } from './executors.js';
import { Handshake } from './handshake.js';
import { Lanes } from './lanes.js';
import { Prompts } from './prompts.js';

const LAST_REQUESTS_MS = 1000;

/**
 * Sees to it that a request is answered: by `session.relay`, by `session.answer`, or by throwing.
 * Later requests about the same chat wait until this one has been sent on or its handler has finished.
 */
export type Handler<Params = object> = (request: ClientRequest<Params>, session: Session) => Promise<void> | void;

/** Sees a notification of any engine before the client does, and may patch or drop it. */
export type Observer<Params = object> = (notification: Notification<Params>, engine: Engine, session: Session) => void;

/** How the frames of a session reach its rules. */
interface Dispatch {
  fromClient: (session: Session) => FrameReceiver;
  fromEngine: (session: Session) => EngineListener;
  /** The notifications that the rules need from an executor, whether or not the client does. */
  observed: readonly string[];
}

/** One client, its connection to the native engine, and its executors. It knows nothing of how they are connected. */
export class Session extends StateHolder {
  readonly client: Peer;
  readonly native: Engine;
  readonly executors = new Executors(this);
  readonly engineListener: EngineListener;
  readonly handshake: Handshake;
  readonly chats: Chats;
  readonly ids: ChatIds;
  readonly prompts = new Prompts(this);
  readonly lanes: Lanes;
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
    { fromClient, fromEngine, observed }: Dispatch,
  ) {
    super();
    this.ended = new Promise((resolve) => (this.#onEnded = resolve));
    this.ids = new ChatIds(host);
    this.chats = new Chats(this.ids, (id) => {
      host.clientTools.delete(id);
      this.executors.retireIdle();
    });
    this.handshake = new Handshake(observed);
    this.engineListener = fromEngine(this);
    this.client = new Peer(client);
    this.lanes = new Lanes(this.client.valve);
    this.native = new Engine(native, this.engineListener, this.client);
    client.open(fromClient(this));
  }

  /** Sends a request on, and its reply back. */
  relay(request: ClientRequest<unknown>, engine: Engine, ...handlers: (OnReply | undefined)[]): void {
    engine.send(request.id, request.bytes, (reply) => {
      for (const onReply of handlers) forgiving(request.method, () => onReply?.(reply));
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
