import { setTimeout } from 'node:timers/promises';
import type { Provider } from '../../config/provider-schema.js';
import { listOffers } from '../offers/list-offers.js';
import type { Offers } from '../offers/offer.js';
import { type Access, ListingError } from '../offers/provider-probe.js';

const PATIENCE_MS = 60_000;
const PAUSE_MS = 500;

/**
 * What a provider has, once it has loaded its model. A provider that gives no list can still be added, so the reason
 * is returned. Only a refused key is thrown.
 */
export async function awaitOffers(provider: Provider, access: Access): Promise<Offers | ListingError> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let isFirst = true; ; isFirst = false) {
    try {
      return await listOffers(provider, access);
    } catch (error) {
      if (!(error instanceof ListingError) || error.reason === 'refused') throw error;
      if (error.reason !== 'loading' || Date.now() > deadline) return error;
      if (isFirst) console.error(`${error.problem} Waiting for up to a minute.`);
      await setTimeout(PAUSE_MS);
    }
  }
}
