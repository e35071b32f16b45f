import type { GetAccountRateLimitsResponse, RateLimitSnapshot } from '#protocol/v2';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import type { Window } from '../kit/limit.js';
import { typeOf } from '../provider-types.js';
import { type Counter, usageStore } from './usage-store.js';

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

const MAX_AGE_MS = 24 * 60 * 60 * 1000;
const MAX_CLOCK_SKEW_MS = 5 * 60 * 1000;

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
