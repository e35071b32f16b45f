import { readFileSync, renameSync } from 'node:fs';
import { errorCode, errorMessage, UserError } from './errors.js';
import { fileIdentity } from './file-identity.js';
import { parseObject } from './json.js';
import { withLock, writePrivateFile } from './private-files.js';

interface JsonStoreOptions<T> {
  file: string;
  /** The format that this release writes. A file of a later one is neither read nor replaced. */
  version: number;
  empty: T;
  isValid: (data: unknown) => boolean;
  /** Told, in words for the user, of a file that could not be used. */
  report: (message: string) => void;
}

const unfinished = new Set<Promise<unknown>>();

/** A small `{version, data}` file that several adapters share. Values are immutable: `update` returns a new one. */
export class JsonStore<T> {
  readonly #options: JsonStoreOptions<T>;
  #cached: { identity: string | undefined; data: T } | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  /** Resolves once every update begun so far, of any store, has ended. For a process that is about to exit. */
  static async settled(): Promise<void> {
    await Promise.all(unfinished);
  }

  constructor(options: JsonStoreOptions<T>) {
    this.#options = options;
  }

  /** What the file holds now. Never throws, and costs a `stat` while the file is unchanged. */
  read(): T {
    const identity = fileIdentity(this.#options.file);
    if (!this.#cached || this.#cached.identity !== identity) {
      this.#cached = { identity, data: this.#loadOrReport() };
    }
    return this.#cached.data;
  }

  /** Applies `change` to the newest value, under a lock. Returning the same value writes nothing. */
  update(change: (data: T) => T): Promise<T> {
    const { file, version } = this.#options;
    const write = async (): Promise<T> => {
      const before = this.#load();
      const data = change(before);
      if (data !== before) await writePrivateFile(file, `${JSON.stringify({ version, data })}\n`);
      this.#cached = undefined;
      return data;
    };
    const written = this.#writing.then(() => withLock(file, write));
    const ended: Promise<unknown> = written.catch(() => {}).finally(() => unfinished.delete(ended));
    unfinished.add(ended);
    this.#writing = ended;
    return written;
  }

  #loadOrReport(): T {
    try {
      return this.#load();
    } catch (error) {
      this.#options.report(errorMessage(error));
      return this.#options.empty;
    }
  }

  #load(): T {
    const { file, version, empty, isValid, report } = this.#options;
    const text = readIfPresent(file);
    if (text === undefined) return empty;

    const stored = parseObject(text);
    if (typeof stored?.version === 'number' && stored.version > version) {
      throw new UserError(`${file} was written by a newer Lockstep. Update Lockstep to use it.`);
    }
    if (typeof stored?.version === 'number' && isValid(stored.data)) return stored.data as T;

    const aside = `${file}.corrupt-${Date.now()}`;
    renameSync(file, aside);
    report(`${file} was corrupt, so Lockstep starts it afresh. Its content is kept in ${aside}.`);
    return empty;
  }
}

function readIfPresent(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch (cause) {
    if (errorCode(cause) === 'ENOENT') return undefined;
    throw new UserError(`${file} cannot be read (${errorMessage(cause)}). Check its owner and mode.`, { cause });
  }
}
