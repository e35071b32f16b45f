import type { IncomingHttpHeaders } from 'node:http';
import { headerNumber, isEpochSecond, type Limit } from '../kit/limit.js';

const API_LIMITS = ['requests', 'tokens', 'input-tokens', 'output-tokens'];
const PLAN_WINDOWS = [
  { short: '5h', name: 'five_hour', minutes: 300 },
  { short: '7d', name: 'seven_day', minutes: 10_080 },
];

/** The limits that a 429 names as spent, each with its reset. */
export function anthropicLimits(headers: IncomingHttpHeaders): Limit[] {
  const header = (name: string): IncomingHttpHeaders[string] => headers[`anthropic-ratelimit-${name}`];
  const resets = new Map<string, number | undefined>();

  for (const name of API_LIMITS) {
    if (header(`${name}-remaining`) === '0') resets.set(name, timestampSeconds(header(`${name}-reset`)));
  }
  for (const { short, name } of PLAN_WINDOWS) {
    if (header(`unified-${short}-status`) === 'rejected')
      resets.set(name, headerNumber(header(`unified-${short}-reset`)));
  }
  const claim = header('unified-representative-claim');
  if (header('unified-status') === 'rejected' && typeof claim === 'string' && /^\w{1,40}$/.test(claim)) {
    resets.set(claim, resets.get(claim) ?? headerNumber(header('unified-reset')));
  }

  return [...resets].flatMap(([name, resetsAt]) => {
    if (!isEpochSecond(resetsAt)) return [];
    const windowDurationMins = PLAN_WINDOWS.find((window) => name.startsWith(window.name))?.minutes ?? null;
    return { name, primary: { usedPercent: 100, windowDurationMins, resetsAt }, secondary: null };
  });
}

function timestampSeconds(value: IncomingHttpHeaders[string]): number | undefined {
  const isRfc3339 = typeof value === 'string' && /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(value);
  return isRfc3339 ? Math.ceil(Date.parse(value) / 1000) : undefined;
}
