import { BoundedMap } from '../base/bounded-map.js';

/** What the user should know. Each session is told each thing once, those that connect later too. */
export class Notices {
  readonly #messages = new BoundedMap<string, string>(256);
  readonly #listeners = new Set<(message: string) => void>();

  /** A message replaces an earlier one on the same topic. */
  add(message: string, topic = message): void {
    if (this.#messages.get(topic) === message) return;
    this.#messages.set(topic, message);
    console.error(`gateway: ${message}`);
    for (const listener of this.#listeners) listener(message);
  }

  /** Forgets a fault that has been put right. */
  settle(topic: string): void {
    this.#messages.delete(topic);
  }

  subscribe(listener: (message: string) => void): void {
    this.#listeners.add(listener);
    this.#messages.forEach((message) => listener(message));
  }

  unsubscribe(listener: (message: string) => void): void {
    this.#listeners.delete(listener);
  }
}
