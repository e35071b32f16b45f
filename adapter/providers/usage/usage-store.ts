import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createEventLog } from '../../base/event-log.js';
import { fileIdentity } from '../../base/file-identity.js';
import { isObject } from '../../base/json.js';
import { JsonStore } from '../../base/json-store.js';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import type { Limit } from '../kit/limit.js';

/** A limit with the account that it belongs to, and the epoch millisecond at which it was seen. */
export interface Counter extends Limit {
  identity: string;
  observedAt: number;
}

const REWRITE_AFTER_MS = 60_000;

/** One for the process, so that its clients see what its gateway has yet to write. */
let current: UsageStore | undefined;

export function usageStore({ stateDirectory }: Config): UsageStore {
  if (current?.stateDirectory !== stateDirectory) current = new UsageStore(stateDirectory);
  return current;
}

/** Changes whenever the provider may have become another account. It says nothing of the credential itself. */
export function accountIdentity({ credentialFile, apiKeyFile, apiKeyEnv, baseUrl }: Provider): string | undefined {
  const file = credentialFile ?? apiKeyFile;
  return file === undefined ? `${baseUrl} ${apiKeyEnv}` : fileIdentity(file);
}

/** Each provider's counters, shared by every adapter on one state folder. */
class UsageStore {
  readonly #file: JsonStore<Record<string, Counter[]>>;
  // A client asks for usage as soon as a turn ends, which is sooner than a write does.
  readonly #unwritten = new Map<string, Counter[]>();

  constructor(readonly stateDirectory: string) {
    const log = createEventLog(stateDirectory);
    this.#file = new JsonStore({
      file: path.join(stateDirectory, 'usage.json'),
      version: 1,
      empty: {},
      isValid: (data) => isObject(data) && Object.values(data).every(isCounterList),
      report: (message) => log('state_unusable', { message }),
    });
  }

  read(provider: Provider): Counter[] {
    const saved = this.#file.read();
    const counters = this.#unwritten.get(provider.id) ?? (Object.hasOwn(saved, provider.id) ? saved[provider.id] : []);
    if (!counters?.length) return [];
    const identity = accountIdentity(provider);
    return counters.filter((counter) => counter.identity === identity);
  }

  async write(provider: Provider, counters: Counter[]): Promise<void> {
    if (isRepeat(this.read(provider), counters)) return;
    this.#unwritten.set(provider.id, counters);
    await this.#file.update((saved) => {
      const identity = accountIdentity(provider);
      return { ...saved, [provider.id]: counters.filter((counter) => counter.identity === identity) };
    });
    if (this.#unwritten.get(provider.id) === counters) this.#unwritten.delete(provider.id);
  }
}

// Most replies repeat the last one's counters, and are not worth a write.
function isRepeat(known: Counter[], seen: Counter[]): boolean {
  const isSame = (before: Counter, after?: Counter): boolean =>
    isDeepStrictEqual({ ...before, observedAt: after?.observedAt }, after) &&
    Math.abs(Date.now() - before.observedAt) < REWRITE_AFTER_MS;
  return known.length === seen.length && known.every((counter, index) => isSame(counter, seen[index]));
}

function isCounterList(value: unknown): boolean {
  return Array.isArray(value) && value.every((counter) => isObject(counter) && typeof counter.name === 'string');
}
