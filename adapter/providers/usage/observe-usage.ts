import { errorMessage } from '../../base/errors.js';
import type { EventLog } from '../../base/event-log.js';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import { anthropicLimits } from './anthropic-limits.js';
import { codexEventLimits, codexHeaderLimits } from './codex-limits.js';
import type { Limit, ReplyHeaders } from './limit.js';
import { accountIdentity, usageStore } from './usage-store.js';

export interface Observed {
  config: Config;
  provider: Provider;
  /** For a `codex` provider: the identity of the file that this request's token came from. */
  identity?: string | undefined;
  log: EventLog;
}

/** Neither method throws or waits, so that watching usage cannot fail or delay a request. */
export interface UsageObserver {
  reply: (status: number, headers: ReplyHeaders) => void;
  event: (event: unknown) => void;
}

/** Watches one request to a provider for what it says of the account's limits. */
export function observeUsage({ config, provider, identity: login, log }: Observed): UsageObserver {
  const identity = provider.type === 'anthropic' ? accountIdentity(provider) : login;
  const store = usageStore(config);
  const report = (error: unknown): void =>
    log('usage_not_saved', { provider: provider.id, reason: errorMessage(error) });

  const record = async (readLimits: () => Limit[]): Promise<void> => {
    const limits = readLimits();
    // A late reply to an earlier login must not displace the counters of the present one.
    if (limits.length === 0 || identity === undefined || identity !== accountIdentity(provider)) return;
    const others = store.read(provider).filter(({ name }) => !limits.some((limit) => limit.name === name));
    await store.write(provider, [
      ...others,
      ...limits.map((limit) => ({ ...limit, identity, observedAt: Date.now() })),
    ]);
  };

  return {
    reply: (status, headers) => {
      if (provider.type === 'codex') record(() => codexHeaderLimits(headers)).catch(report);
      if (provider.type !== 'anthropic') return;
      if (status === 429) record(() => anthropicLimits(headers)).catch(report);
      // An allowed request gives no percentage, and shows that an earlier rejection is over.
      if (status < 300) store.write(provider, []).catch(report);
    },
    event: (event) => {
      if (provider.type === 'codex') record(() => codexEventLimits(event)).catch(report);
    },
  };
}
