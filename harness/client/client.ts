import type { Json, JsonObject } from '../base/json.js';
import type { Watch } from '../base/watch.js';
import type { Recording } from '../compare/recording.js';
import { type Frame, threadOf } from '../protocol/frames.js';
import { type Answer, Connection } from './connection.js';
import type { Inbox } from './inbox.js';
import type { Dial, Exit } from './link.js';

/** The executor of the direct side, configured by hand for the gateway's models. */
export interface HandMadeExecutor {
  dial: () => Promise<Dial>;
  isAlias: (model: unknown) => boolean;
  /** The chats that it has had, kept across restarts. */
  chats: Set<string>;
}

/** What messages call it. */
export const HAND_MADE = 'hand-made executor';

export interface ClientOptions {
  label: string;
  dial: Dial;
  handMade: HandMadeExecutor | undefined;
  watch: Watch;
  recording: Recording;
  inbox: Inbox;
  onAsk: (ask: Frame) => void;
}

/** For the account and the process, the reference is the native engine alone. */
const ABOUT_THE_PROCESS = /^(account\/|remoteControl\/|configWarning$)/;

/** Nobody would start an executor for these: the native engine can do them with any saved chat. */
const NEEDS_NO_LOADED_CHAT = /^thread\/(read|turns\/list|items\/list|name\/set|archive|unarchive|delete)$/;

/**
 * A client for one run of the app. Through an adapter it has one connection. Directly it has one to the native engine
 * and, from the first gateway chat on, one to the hand-made executor, as a person with two terminals would.
 */
export class Client {
  readonly main: Connection;
  readonly #options: ClientOptions;
  readonly #askers = new WeakMap<Frame, Connection>();
  /** The chats that the hand-made executor has had in this run of the app. */
  readonly #atExecutor = new Set<string | undefined>();
  #executor: Promise<Connection> | undefined;
  #handshake: Frame = {};

  constructor(options: ClientOptions) {
    this.#options = options;
    this.main = this.#connect(options.label, options.dial, () => true);
  }

  async call(request: Frame, options?: { recorded: boolean }): Promise<Answer> {
    if (request.method === 'initialize') this.#handshake = request;
    const { handMade } = this.#options;
    const isSavedChat =
      !this.#atExecutor.has(threadOf(request.params)) && NEEDS_NO_LOADED_CHAT.test(request.method ?? '');
    if (handMade === undefined || isSavedChat || !goesTo(handMade, request)) return this.main.call(request, options);

    const answer = await (await (this.#executor ??= this.#connectExecutor(handMade))).call(request, options);
    this.#seenAtExecutor(handMade, threadOf(answer.frame.result));
    return answer;
  }

  /** Answers a request from the engine, on the connection that it came from. */
  answer(ask: Frame, answer: { result: Json } | Pick<Frame, 'error'>): void {
    this.#askers.get(ask)?.answer(ask, answer);
  }

  async close(signal?: NodeJS.Signals): Promise<Exit> {
    const [exit] = await Promise.all([
      this.main.link.close(signal),
      this.#executor?.then(({ link }) => link.close(signal)),
    ]);
    return exit;
  }

  async #connectExecutor(handMade: HandMadeExecutor): Promise<Connection> {
    const connection = this.#connect(HAND_MADE, await handMade.dial(), ({ method = '', params }) => {
      this.#seenAtExecutor(handMade, threadOf(params));
      return !ABOUT_THE_PROCESS.test(method);
    });
    await connection.call(this.#handshake, { recorded: false });
    return connection;
  }

  #seenAtExecutor(handMade: HandMadeExecutor, chat: string | undefined): void {
    if (chat === undefined) return;
    handMade.chats.add(chat);
    this.#atExecutor.add(chat);
  }

  #connect(label: string, dial: Dial, heard: (frame: Frame) => boolean): Connection {
    const { watch, recording, inbox, onAsk } = this.#options;
    const onEvent = (frame: Frame, from: Connection): void => {
      if (!heard(frame)) return;
      recording.addEvent(frame, from);
      inbox.add(frame);
      if (frame.id === undefined) return;
      this.#askers.set(frame, from);
      onAsk(frame);
    };
    return new Connection({ label, dial, watch, recording, onEvent });
  }
}

function goesTo(handMade: HandMadeExecutor, { method, params = {} }: Frame): boolean {
  const opensChat = method === 'thread/start' || method === 'thread/fork';
  const model = params.model ?? (params.config as JsonObject | null | undefined)?.model;
  return (opensChat && handMade.isAlias(model)) || handMade.chats.has(threadOf(params) ?? '');
}
