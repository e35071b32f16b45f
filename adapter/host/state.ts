import path from 'node:path';
import { BoundedMap } from '../base/bounded-map.js';
import { errorCode, errorMessage, UserError } from '../base/errors.js';
import { createEventLog, type EventLog } from '../base/event-log.js';
import { JsonStore } from '../base/json-store.js';
import { defaultStateDirectory } from '../config/default-paths.js';
import type { Host } from './host.js';

const MAX_SERVED = 10_000;
const MAX_CONFIGS = 100;

/** An alias that the user chose as their default. */
export interface SavedDefault {
  codexHome: string;
  model: string;
  effort: string | null;
  /** The default in `config.toml` at the time. If that changes, the user has chosen again without us. */
  replaces: string | null;
}

/** The little that engines cannot know. A file that cannot be read counts as empty, and the user is told. */
export class State {
  readonly #stores = new Map<string, unknown>();
  /** The aliases that this process has offered, in case the file cannot be written or is lost. */
  readonly #offered = new BoundedMap<string, true>(MAX_SERVED);

  constructor(private readonly host: Pick<Host, 'configFile' | 'lastConfig' | 'notices'>) {}

  readonly log: EventLog = (event, fields) => createEventLog(this.#directory)(event, fields);

  get defaults(): JsonStore<SavedDefault[]> {
    return this.#list('saved-defaults', (entry) => isString(entry?.model) && isString(entry?.codexHome));
  }

  /** For each chat that changed kind, the id that its client holds and the id that its engine knows. */
  get moved(): JsonStore<[string, string][]> {
    return this.#list('moved-chats', isPair);
  }

  /** Changes a store. A failure is thrown in words for the user. */
  async save<Data>(store: JsonStore<Data>, change: (data: Data) => Data): Promise<void> {
    await store.update(change).catch((cause: unknown) => Promise.reject(this.unwritable(cause)));
  }

  /** A system error's own message names a temporary file, so each attempt would look like a new fault. */
  unwritable(cause: unknown): UserError {
    const reason = errorCode(cause) ?? errorMessage(cause);
    const advice = `Check that ${this.#directory} is writable and that its disk is not full.`;
    return new UserError(`Lockstep cannot save its state (${reason}). ${advice}`, { cause });
  }

  /** Reports a failed save that no request should fail over. */
  readonly tell = (error: unknown): void => this.host.notices.add(errorMessage(error));

  /** Whether this alias has ever been on offer. If so, it must not be taken for a native model. */
  wasServed(alias: string): boolean {
    return this.#offered.has(alias) || this.#served.read().includes(alias);
  }

  async rememberServed(aliases: readonly string[]): Promise<void> {
    for (const alias of aliases) this.#offered.set(alias, true);
    const known = new Set(this.#served.read());
    if (aliases.some((alias) => !known.has(alias))) {
      await this.save(this.#served, (served) => [...new Set([...served, ...aliases])].slice(-MAX_SERVED));
    }
    const entry = [this.host.configFile, this.#directory] as const;
    if (this.#directory !== this.#lastDirectory) {
      await this.save(this.#directories, (entries) => [...new Map([...entries, entry])].slice(-MAX_CONFIGS));
    }
  }

  get #served(): JsonStore<string[]> {
    return this.#list('served-aliases', isString);
  }

  get #directory(): string {
    return this.host.lastConfig?.stateDirectory ?? this.#lastDirectory;
  }

  /** A broken config cannot say where its state is, so that is noted in the default place. */
  get #lastDirectory(): string {
    return new Map(this.#directories.read()).get(this.host.configFile) ?? defaultStateDirectory();
  }

  get #directories(): JsonStore<[string, string][]> {
    return this.#list('state-directories', isPair, defaultStateDirectory());
  }

  #list<Entry>(
    name: string,
    isEntry: (entry: Partial<Entry> | null) => boolean,
    directory = this.#directory,
  ): JsonStore<Entry[]> {
    const file = path.join(directory, `${name}.json`);
    const store =
      this.#stores.get(file) ??
      new JsonStore({
        file,
        version: 1,
        empty: [],
        isValid: (data) => Array.isArray(data) && data.every(isEntry),
        report: (message) => this.host.notices.add(message),
      });
    this.#stores.set(file, store);
    return store as JsonStore<Entry[]>;
  }
}

function isString(value: unknown): boolean {
  return typeof value === 'string';
}

function isPair(value: unknown): boolean {
  return Array.isArray(value) && value.length === 2 && value.every(isString);
}
