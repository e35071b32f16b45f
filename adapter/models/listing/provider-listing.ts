import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { errorMessage } from '../../base/errors.js';
import { createEventLog } from '../../base/event-log.js';
import { isObject } from '../../base/json.js';
import { JsonStore } from '../../base/json-store.js';
import type { Provider } from '../../config/provider-schema.js';
import type { Row } from '../rows/row.js';
import { rowsIn } from '../rows/rows-in.js';
import type { ListingRequest } from './fetch-listing.js';

const PATIENCE_MS = 5000;
const FRESH_MS = 5 * 60 * 1000;
const RETRY_MS = 15 * 1000;
const MAX_PROVIDERS = 256;

export interface Listing {
  /** Who was asked, with whose credentials. Another's listing is no use. */
  source: string;
  askedAt: number;
  /** From the last answer, however old. */
  models: Row[];
  /** Why the last attempt failed. */
  failure?: string;
}

const caches = new Map<string, ListingCache>();

/**
 * The models that a provider lists. Only the first call ever waits for it, and not for long. After that the saved answer is given at
 * once, offline too, and renewed in the background.
 */
export function providerListing(
  provider: Provider,
  stateDirectory: string,
  prepare: () => ListingRequest | Promise<ListingRequest>,
): Promise<Listing> {
  const file = path.join(stateDirectory, 'listings', `${provider.id}.json`);
  if (caches.size > MAX_PROVIDERS) caches.clear();
  const cache = caches.get(file) ?? new ListingCache(file, stateDirectory);
  caches.set(file, cache);

  const source = `${provider.baseUrl} ${provider.credentialFile ?? provider.apiKeyFile ?? provider.apiKeyEnv}`;
  return cache.get(source, async () => (await import('./fetch-listing.js')).fetchListing(provider, await prepare()));
}

/** Tells the user of a provider that has never listed its models. */
export function listingWarning({ id }: Provider, { models, failure }: Listing): string | undefined {
  if (models.length > 0 || failure === undefined) return undefined;
  return `Provider "${id}" has not listed its models (${failure}). Check its "baseUrl" and credentials.`;
}

class ListingCache {
  readonly #store: JsonStore<Listing | undefined>;
  #known: Listing | undefined;
  #asking: { source: string; listing: Promise<Listing> } | undefined;

  constructor(file: string, stateDirectory: string) {
    const log = createEventLog(stateDirectory);
    this.#store = new JsonStore<Listing | undefined>({
      file,
      version: 1,
      empty: undefined,
      isValid: (data) => isObject(data) && Array.isArray(data.models) && rowsIn(data).length === data.models.length,
      report: (message) => log('state_unusable', { message }),
    });
    this.#known = this.#store.read();
  }

  async get(source: string, fetch: () => Promise<Row[]>): Promise<Listing> {
    const known = this.#known?.source === source ? this.#known : undefined;
    if (known && Math.abs(Date.now() - known.askedAt) < (known.failure ? RETRY_MS : FRESH_MS)) return known;
    if (this.#asking?.source !== source) {
      const unanswered = setTimeout(PATIENCE_MS, { source, askedAt: 0, models: [] }, { ref: false });
      this.#asking = { source, listing: Promise.race([this.#ask(source, fetch, known?.models), unanswered]) };
    }
    return known ?? this.#asking.listing;
  }

  async #ask(source: string, fetch: () => Promise<Row[]>, lastModels: Row[] = []): Promise<Listing> {
    const answer = await fetch().then(
      (models) => ({ models }),
      (error) => ({ models: lastModels, failure: errorMessage(error) }),
    );
    const listing = { source, askedAt: Date.now(), ...answer };
    this.#known = listing;
    this.#asking = undefined;
    // With a read-only state folder the listing lasts as long as this process.
    await this.#store.update(() => listing).catch(() => {});
    return listing;
  }
}
