import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import { engineVersion } from '../../engines/ask-engine.js';
import { subscriptionHeaders } from '../../providers/codex/subscription-headers.js';
import { readKey } from '../../providers/read-key.js';
import type { NativeSource } from '../native/native-rows.js';
import { type Listing, providerListing } from './provider-listing.js';

/** The listing of each provider that has one: a second subscription, or another Lockstep gateway. */
export async function listProviders(config: Config, source: NativeSource): Promise<Map<Provider, Listing>> {
  const { providers, stateDirectory, gatewayEngine = source.engine } = config;
  const subscriptionListing = (provider: Provider): Promise<Listing> =>
    providerListing(provider, stateDirectory, async () => ({
      headers: (await subscriptionHeaders(provider, source)).headers,
      clientVersion: await engineVersion(gatewayEngine, stateDirectory),
    }));

  const listings = providers
    .filter(({ type, remoteModels }) => type === 'codex' || remoteModels)
    .map(async (provider) => {
      const listing = provider.remoteModels ? remoteListing(provider, stateDirectory) : subscriptionListing(provider);
      return [provider, await listing] as const;
    });
  return new Map(await Promise.all(listings));
}

export function remoteListing(provider: Provider, stateDirectory: string): Promise<Listing> {
  return providerListing(provider, stateDirectory, () => {
    const key = readKey(provider);
    return { headers: { authorization: key && `Bearer ${key}` } };
  });
}
