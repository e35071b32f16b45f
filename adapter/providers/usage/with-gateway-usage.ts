import type { GetAccountRateLimitsResponse } from '#protocol/v2';
import type { Config } from '../../config/config-schema.js';
import { usageRow } from './usage-row.js';
import { usageStore } from './usage-store.js';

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
