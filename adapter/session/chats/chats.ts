import type { ModeKind } from '#protocol';
import type { ThreadSettings, ThreadSettingsUpdateParams, ThreadStartParams, ThreadStatus } from '#protocol/v2';
import { BoundedMap } from '../../base/bounded-map.js';
import type { Engine } from '../../engines/engine.js';
import type { Notification, RequestMethod } from '../../wire/messages.js';

const MAX_CHATS = 10_000;
const ECHO = /^thread\/(?!settings\/updated)/;

/** A chat that an engine has loaded. */
export interface Chat {
  /** The id that its engine knows. */
  readonly id: string;
  /** If this engine is no longer open, the chat is lost, and is attached again when it is next needed. */
  engine: Engine;
  model?: string | undefined;
  /** The engine's name for its provider. */
  provider?: string;
  mode?: ModeKind | undefined;
  status?: ThreadStatus | undefined;
  /** The turn that is running. */
  turnId?: string | undefined;
  endedTurnId?: string | undefined;
  /** Set while a chat that changes engines is given its name and settings, which are no news to the client. */
  isRestoring?: boolean;
  /** Set from its reopening on another executor until its next turn. */
  isReattached?: boolean;
  /** Its settings since it changed sides, until the client has been told them. */
  unannounced?: ThreadSettings | undefined;
  /** Called when its engine next announces its settings. */
  onSettings?: () => void;
  /** The parameters that the client opened it with. An engine opens its sub-agents by itself. */
  opening?: ThreadStartParams | undefined;
  /** What the client has changed since. */
  settings: Partial<ThreadSettingsUpdateParams>;
  /** A gateway chat's workspace roots as they were last stated, and its folder at that time. */
  workspace?: { roots: string[]; cwd: string };
  /** Present while the chat has no history: the requests that gave it a name and the like. */
  empty?: { method: RequestMethod; params: object }[] | undefined;
}

/** Which engine holds which chat. A chat that is not here is loaded nowhere, as far as this session has heard. */
export class Chats {
  readonly #chats = new BoundedMap<string, Chat>(MAX_CHATS);
  /** The former selves of chats that changed engines, which may stay loaded for a while. */
  readonly hidden = new BoundedMap<string, Engine>(MAX_CHATS);
  readonly #onUnloaded = new BoundedMap<string, () => void>(MAX_CHATS);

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
    const chat = this.#chats.get(id) ?? { id, engine, settings: {} };
    chat.engine = engine;
    this.#chats.set(id, chat);
    return chat;
  }

  forget(id: string): void {
    this.#chats.delete(id);
  }

  /** Settles when the engine of a hidden chat has unloaded it. */
  unloaded(id: string): Promise<void> {
    return new Promise((resolve) => this.#onUnloaded.set(id, resolve));
  }

  /** Whether the client must not hear this. */
  hides(notification: Notification, engine: Engine): boolean {
    const id = this.hidden.size === 0 ? undefined : notification.threadId;
    if (id === undefined) return false;
    if (this.get(id)?.isRestoring && ECHO.test(notification.method)) return true;
    if (this.hidden.get(id) !== engine) return false;
    if (notification.method === 'thread/closed') {
      this.hidden.delete(id);
      this.#onUnloaded.get(id)?.();
      this.#onUnloaded.delete(id);
    }
    return true;
  }
}
