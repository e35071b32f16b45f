import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { GetAccountRateLimitsResponse, RateLimitSnapshot } from '#protocol/v2';
import { errorMessage } from '../base/errors.js';
import { createEventLog, type EventLog } from '../base/event-log.js';
import { fileIdentity } from '../base/file-identity.js';
import { isObject } from '../base/json.js';
import { JsonStore } from '../base/json-store.js';
import type { Config } from '../config/config-schema.js';
import type { Provider } from '../config/provider-schema.js';
import type { Limit, UsageObserver, Window } from './kit/limit.js';
import { typeOf } from './provider-types.js';

/** A limit with the account that it belongs to, and the epoch millisecond at which it was seen. */
interface Counter extends Limit {
  identity: string;
  observedAt: number;
}

const REWRITE_AFTER_MS = 60_000;
const MAX_AGE_MS = 24 * 60 * 60 * 1000;
const MAX_CLOCK_SKEW_MS = 5 * 60 * 1000;

/** One for the process, so that its clients see what its gateway has yet to write. */
let current: UsageStore | undefined;

interface Observed {
  config: Config;
  provider: Provider;
  /** For a login: the identity of the file that this request's token came from. */
  identity?: string | undefined;
  log: EventLog;
}

/** Watches one request to a provider for what it says of the account's limits. */
export function observeUsage({ config, provider, identity: login, log }: Observed): UsageObserver {
  const reader = typeOf(provider).limits;

  const record = async (readLimits: () => Limit[] | 'lifted' | undefined): Promise<void> => {
    const store = usageStore(config);
    const limits = readLimits();
    if (limits === 'lifted') return store.write(provider, []);
    if (!limits?.length) return;

    const identity = accountIdentity(provider);
    // A late reply to an earlier login must not displace the counters of the present one.
    if (identity === undefined || (provider.credentialFile && identity !== login)) return;
    const others = store.read(provider).filter(({ name }) => !limits.some((limit) => limit.name === name));
    await store.write(provider, [
      ...others,
      ...limits.map((limit) => ({ ...limit, identity, observedAt: Date.now() })),
    ]);
  };
  const report = (error: unknown): void =>
    log('usage_not_saved', { provider: provider.id, reason: errorMessage(error) });

  return {
    reply: (status, headers) => void (reader && record(() => reader.inReply(status, headers)).catch(report)),
    event: (event) => void (reader && record(() => reader.inEvent?.(event)).catch(report)),
  };
}

/** The native engine's answer plus the providers' rows. It asks no provider, so an outage cannot affect it. */
export function withGatewayUsage(native: GetAccountRateLimitsResponse, config: Config): GetAccountRateLimitsResponse {
  const rows = config.providers.flatMap((provider) =>
    usageStore(config)
      .read(provider)
      .flatMap((counter) => usageRow(provider, counter, Date.now()) ?? []),
  );
  if (rows.length === 0) return native;

  // A client that finds this map reads nothing else, so a new one must hold the native limit too.
  const own = native.rateLimitsByLimitId ?? { [native.rateLimits.limitId ?? 'codex']: native.rateLimits };
  return { ...native, rateLimitsByLimitId: { ...own, ...Object.fromEntries(rows.map((row) => [row.limitId, row])) } };
}

/** A counter as `account/rateLimits/read` shows it, unless it no longer says anything about the present. */
export function usageRow(
  provider: Pick<Provider, 'id' | 'type'>,
  counter: Counter,
  now: number,
): (RateLimitSnapshot & { limitId: string }) | undefined {
  const age = now - counter.observedAt;
  const live = (window: Window | null): Window | null => (window && window.resetsAt * 1000 > now ? window : null);
  const [primary, secondary] = [live(counter.primary), live(counter.secondary)];
  if (!(age <= MAX_AGE_MS && age >= -MAX_CLOCK_SKEW_MS) || !(primary || secondary)) return undefined;

  return {
    limitId: `gateway:${provider.id}:${counter.name}`,
    limitName: typeOf(provider).limits?.title(provider.id, counter.name) ?? provider.id,
    normalModelSlug: null,
    primary,
    secondary,
    credits: null,
    individualLimit: null,
    spendControlReached: null,
    planType: null,
    rateLimitReachedType: null,
  };
}

function usageStore({ stateDirectory }: Config): UsageStore {
  if (current?.stateDirectory !== stateDirectory) current = new UsageStore(stateDirectory);
  return current;
}

/** Changes whenever the provider may have become another account. It says nothing of the credential itself. */
function accountIdentity({ credentialFile, apiKeyFile, apiKeyEnv, baseUrl }: Provider): string | undefined {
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
