import type { IncomingHttpHeaders } from 'node:http';
import type { RateLimitWindow } from '#protocol/v2';

export type Window = RateLimitWindow & { resetsAt: number };

/** One limit of a provider, as one reply stated it. */
export interface Limit {
  name: string;
  primary: Window | null;
  secondary: Window | null;
}

/** How a type of provider tells of an account's limits. */
export interface LimitReader {
  /** The name of a limit's row in the client. */
  title(providerId: string, limitName: string): string;
  /** `lifted` says that no earlier limit holds any more. */
  inReply(status: number, headers: IncomingHttpHeaders): Limit[] | 'lifted';
  inEvent?(event: unknown): Limit[];
}

/** Neither method throws or waits, so that watching usage cannot fail or delay a request. */
export interface UsageObserver {
  reply: (status: number, headers: IncomingHttpHeaders) => void;
  event: (event: unknown) => void;
}

/** Between 2017 and 2100, which a duration or a time in milliseconds is not. */
export function isEpochSecond(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 1_500_000_000 && (value as number) <= 4_102_444_800;
}

/** Only plain decimal digits count. `Number` alone would take an empty header for zero. */
export function headerNumber(value: IncomingHttpHeaders[string]): number | undefined {
  return typeof value === 'string' && /^\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
}
