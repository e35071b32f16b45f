import type { IncomingHttpHeaders } from 'node:http';
import type { Provider } from '../../config/provider-schema.js';
import { providerFailure } from '../../gateway/upstream/provider-failure.js';

export const HOPS = 'x-lockstep-hops';
const MAX_HOPS = 4;

/** Counts the gateways that a request has passed. Two that list each other's models would pass it back and forth. */
export function nextHop(headers: IncomingHttpHeaders, provider: Provider): string {
  const hops = (Number(headers[HOPS]) || 0) + 1;
  if (hops <= MAX_HOPS) return String(hops);
  throw providerFailure(provider, 'leads round a loop of gateways. Remove "remoteModels" from one of them.');
}
