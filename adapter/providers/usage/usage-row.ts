import type { RateLimitSnapshot } from '#protocol/v2';
import type { Provider } from '../../config/provider-schema.js';
import type { Window } from './limit.js';
import type { Counter } from './usage-store.js';

const MAX_AGE_MS = 24 * 60 * 60 * 1000;
const MAX_CLOCK_SKEW_MS = 5 * 60 * 1000;

/** A counter as `account/rateLimits/read` shows it, unless it no longer says anything about the present. */
export function usageRow(
  { id, type }: Pick<Provider, 'id' | 'type'>,
  counter: Counter,
  now: number,
): (RateLimitSnapshot & { limitId: string }) | undefined {
  const age = now - counter.observedAt;
  const live = (window: Window | null): Window | null => (window && window.resetsAt * 1000 > now ? window : null);
  const [primary, secondary] = [live(counter.primary), live(counter.secondary)];
  if (!(age <= MAX_AGE_MS && age >= -MAX_CLOCK_SKEW_MS) || !(primary || secondary)) return undefined;

  return {
    limitId: `gateway:${id}:${counter.name}`,
    limitName: type === 'codex' ? `Codex · ${id}` : `Anthropic · ${id} · ${counter.name.replace(/[-_]/g, ' ')}`,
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
