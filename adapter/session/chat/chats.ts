import type { ThreadStartParams } from '#protocol/v2';
import { BoundedMap } from '../../base/bounded-map.js';
import type { Engine } from '../../engines/engine.js';
import { Executor } from '../../host/executor.js';
import type { Notification, Reply } from '../../wire/messages.js';
import { type Chat, LoadedChat } from './chat.js';
import type { ChatIds } from './chat-ids.js';

const MAX_CHATS = 10_000;
const ECHO = /^thread\/(?!settings\/updated)/;

/** The owner of a session's chats. A chat that is not here is loaded nowhere, as far as this session has heard. */
export class Chats {
  readonly #chats = new BoundedMap<string, Chat>(MAX_CHATS);
  /** The former selves of chats that changed engines, which may stay loaded for a while. */
  readonly #hidden = new BoundedMap<string, Engine>(MAX_CHATS);
  readonly #onUnloaded = new BoundedMap<string, () => void>(MAX_CHATS);

  constructor(
    private readonly ids: ChatIds,
    private readonly onForgotten: (id: string) => void,
  ) {}

  get(id: string | undefined): Chat | undefined {
    return id === undefined ? undefined : this.#chats.get(id);
  }

  /** The engine that has this chat loaded now. */
  holder(id: string | undefined): Engine | undefined {
    const engine = this.get(id)?.engine;
    return engine?.isOpen ? engine : undefined;
  }

  heldBy(engine: Engine): Chat[] {
    return [...this.#chats.values()].filter((chat) => chat.engine === engine);
  }

  hold(id: string, engine: Engine): Chat {
    const chat = this.#chats.get(id) ?? new LoadedChat(id, engine);
    chat.loadedBy(engine);
    this.#chats.set(id, chat);
    this.ids.noteHeld(id, engine);
    return chat;
  }

  /** Holds the chat that a start, resume or fork has opened, if it has. */
  open(reply: Reply, opening: ThreadStartParams, engine: Engine): Chat | undefined {
    const id = reply.read('thread', 'id');
    if (typeof id !== 'string') return undefined;
    const chat = this.hold(id, engine);
    chat.opened(reply, opening);
    // The gateway finds a saved chat's tools in its rollout.
    if (engine instanceof Executor && opening.ephemeral && opening.dynamicTools) {
      engine.link.declareTools(id, opening.dynamicTools);
    }
    return chat;
  }

  forget({ id }: Chat): void {
    this.#chats.delete(id);
    this.onForgotten(id);
  }

  /** Keeps what this engine says of this id from the client and from the observers, until the engine unloads it. */
  hide(id: string, engine: Engine): void {
    this.#hidden.set(id, engine);
  }

  reveal(id: string): void {
    this.#hidden.delete(id);
  }

  isHidden(id: string): boolean {
    return this.#hidden.has(id);
  }

  /** Settles when the engine of a hidden chat has unloaded it. */
  unloaded(id: string): Promise<void> {
    return new Promise((resolve) => this.#onUnloaded.set(id, resolve));
  }

  /** Whether the client must not hear this. */
  hides(notification: Notification, engine: Engine): boolean {
    const id = this.#hidden.size === 0 ? undefined : notification.threadId;
    if (id === undefined) return false;
    if (this.get(id)?.phase === 'moving' && ECHO.test(notification.method)) return true;
    if (this.#hidden.get(id) !== engine) return false;
    if (notification.method === 'thread/closed') {
      this.reveal(id);
      this.#onUnloaded.get(id)?.();
      this.#onUnloaded.delete(id);
    }
    return true;
  }
}
