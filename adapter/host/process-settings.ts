import { setTimeout as delay } from 'node:timers/promises';
import { BoundedMap } from '../base/bounded-map.js';
import type { RequestMethod, RequestParams } from '../wire/messages.js';
import type { Executor } from './executor.js';

const BROADCAST_MS = 2000;

/** All sessions of a process have one native engine, so what any client sets there holds for the executors of all. */
export class ProcessSettings {
  /** Oldest first. */
  readonly #settings = new BoundedMap<string, (executor: Executor) => Promise<unknown>>(256);
  readonly #executors = new Set<Executor>();

  /** Gives an executor the settings so far, and all later ones until it leaves. */
  async join(executor: Executor): Promise<void> {
    for (const apply of this.#settings.values()) await apply(executor);
    this.#executors.add(executor);
  }

  leave(executor: Executor): void {
    this.#executors.delete(executor);
  }

  /** Sends a request to every executor. With a `key`, also to later ones, until a request with that key replaces it. */
  async broadcast<M extends RequestMethod>(method: M, params: RequestParams<M>, key?: string): Promise<void> {
    const apply = (executor: Executor): Promise<unknown> => executor.ask(method, params);
    if (key !== undefined) {
      this.#settings.delete(key);
      this.#settings.set(key, apply);
    }
    // The client is waiting for the native engine's answer, which a stuck executor must not keep from it.
    await Promise.race([Promise.all([...this.#executors].map(apply)), delay(BROADCAST_MS, undefined, { ref: false })]);
  }

  /** Has executors read the user's files again, for their open chats too. */
  reloadConfig(): Promise<void> {
    return this.broadcast('config/batchWrite', { edits: [], reloadUserConfig: true });
  }
}
