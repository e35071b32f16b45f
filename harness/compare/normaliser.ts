import { isObject, type Json, type JsonObject, tryParse } from '../base/json.js';
import type { Declaration } from './declarations.js';
import type { Transcript } from './transcript.js';
import { VOLATILE_KEYS, VOLATILE_TEXT } from './volatile.js';

const UUID = /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}/g;

/** The engine sends this header's JSON as a string, in the body too. */
const JSON_IN_TEXT = 'x-codex-turn-metadata';

const KIND_BY_KEY: Record<string, string> = { thread: 'chat', threadId: 'chat', turn: 'turn', turnId: 'turn' };

/**
 * Replaces what differs between two healthy runs. Each id gets a name of its own in order of first appearance, so an id
 * that an adapter swaps, repeats or invents still shows.
 */
export class Normaliser {
  readonly #names = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  /** Keys and prompts recur in every request, and an id keeps the name that it was first given. */
  readonly #texts = new Map<string, string>();
  /** Keeps numbering local, so that one extra id does not rename all that follow. */
  #scope = 'id';

  /** @param places text of this run, such as its folders and port, and what to call each */
  constructor(private readonly places: [string, string][]) {}

  transcript({ calls, chats, notices, upstream, files }: Transcript): Transcript {
    this.#nameChatsAndTurns([calls, chats]);
    return {
      chats: this.#lanes(chats, 'item'),
      calls: this.#inScope('id', calls),
      notices: this.#lanes(notices, 'notice'),
      upstream: this.#lanes(upstream, 'input'),
      files: this.#inScope('file', files),
    };
  }

  /** Call it after `transcript`, which decides the names. */
  declaration({ pointer, direct, adapter, reason }: Declaration): Declaration {
    const key = pointer.split('/').at(-1) ?? '';
    return {
      pointer: this.text(pointer),
      direct: this.#value(direct, key),
      adapter: this.#value(adapter, key),
      reason,
    };
  }

  text(text: string): string {
    let result = this.#texts.get(text);
    if (result !== undefined) return result;
    result = text;
    for (const [place, name] of this.places) result = result.replaceAll(place, name);
    result = result.replace(UUID, (id) => this.#name(id, this.#scope));
    for (const [pattern, standIn] of VOLATILE_TEXT) result = result.replace(pattern, standIn);
    this.#texts.set(text, result);
    return result;
  }

  #value(value: Json | undefined, key: string, parent: JsonObject = {}): Json | undefined {
    if (Array.isArray(value)) return value.map((item) => this.#value(item, key) ?? null);
    if (isObject(value)) {
      const entries = Object.entries(value).filter(([, item]) => item !== undefined);
      return Object.fromEntries(entries.map(([name, item]) => [this.text(name), this.#value(item, name, value)]));
    }
    if (value === null || value === undefined) return value;

    const standIn = VOLATILE_KEYS.find(([pattern]) => pattern.test(key))?.[1](value, parent);
    if (standIn) return standIn;
    if (typeof value !== 'string') return value;
    if (key === 'processId' && /^\d+$/.test(value)) return this.#name(value, 'process');
    return key === JSON_IN_TEXT ? this.#value(tryParse(value) ?? value, '') : this.text(value);
  }

  /** Lanes are taken in the order of their names, not of their first frames, which race. */
  #lanes(lanes: Record<string, JsonObject[]>, kind: string): Record<string, JsonObject[]> {
    const named = Object.entries(lanes).map(
      ([lane, entries]) => [lane.replace(UUID, (id) => this.#name(id, 'chat')), entries] as const,
    );
    named.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
    return Object.fromEntries(
      named.map(([lane, entries]) => [
        lane,
        this.#inScope(`${/^<(.*)>$/.exec(lane)?.[1] ?? 'other'}.${kind}`, entries),
      ]),
    );
  }

  #inScope<Value extends Json>(scope: string, value: Value): Value {
    this.#scope = scope;
    return this.#value(value, '') as Value;
  }

  #nameChatsAndTurns(value: Json | undefined, key = '', parentKey = ''): void {
    if (typeof value === 'string') {
      const kind = KIND_BY_KEY[key === 'id' ? parentKey : key];
      if (kind) value.replace(UUID, (id) => this.#name(id, kind));
    } else if (typeof value === 'object' && value !== null) {
      for (const [name, item] of Object.entries(value)) this.#nameChatsAndTurns(item, name, key);
    }
  }

  #name(id: string, kind: string): string {
    let name = this.#names.get(id);
    if (name === undefined) {
      const count = (this.#counts.get(kind) ?? 0) + 1;
      this.#counts.set(kind, count);
      this.#names.set(id, (name = `<${kind}-${count}>`));
    }
    return name;
  }
}
