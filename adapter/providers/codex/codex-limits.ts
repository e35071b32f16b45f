import type { IncomingHttpHeaders } from 'node:http';
import { isObject } from '../../base/json.js';
import { headerNumber, isEpochSecond, type Limit, type Window } from '../kit/limit.js';

export function codexHeaderLimits(headers: IncomingHttpHeaders): Limit[] {
  return limits((window) =>
    ['used-percent', 'window-minutes', 'reset-at'].map((field) => headerNumber(headers[`x-codex-${window}-${field}`])),
  );
}

/** Other families meter single models, and are not the subscription's own limit. */
export function codexEventLimits(event: unknown): Limit[] {
  if (!isObject(event) || event.type !== 'codex.rate_limits') return [];
  const { rate_limits: windows, metered_limit_name: metered, limit_name: named } = event;
  if ((metered ?? named ?? 'codex') !== 'codex' || !isObject(windows)) return [];
  return limits((name) => {
    const window = windows[name];
    return isObject(window) ? [window.used_percent, window.window_minutes, window.reset_at] : [];
  });
}

function limits(valuesOf: (window: 'primary' | 'secondary') => unknown[]): Limit[] {
  const [primary, secondary] = [toWindow(valuesOf('primary')), toWindow(valuesOf('secondary'))];
  return primary || secondary ? [{ name: 'codex', primary, secondary }] : [];
}

function toWindow([percent, minutes, resetsAt]: unknown[]): Window | null {
  if (typeof percent !== 'number' || !(percent >= 0 && percent <= 100)) return null;
  if (typeof minutes !== 'number' || !Number.isSafeInteger(minutes) || minutes <= 0) return null;
  // The protocol has whole percentages, and the engine rounds its own.
  return isEpochSecond(resetsAt) ? { usedPercent: Math.round(percent), windowDurationMins: minutes, resetsAt } : null;
}
