import { errorMessage } from '../../base/errors.js';
import type { EventLog } from '../../base/event-log.js';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import type { Limit, UsageObserver } from '../kit/limit.js';
import { typeOf } from '../provider-types.js';
import { accountIdentity, usageStore } from './usage-store.js';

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
