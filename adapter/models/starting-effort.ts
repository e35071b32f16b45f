import type { Row } from '../responses/catalog-row.js';

/**
 * The effort to state for a new gateway chat whose client states none: the one saved with its alias or parent, else the user's
 * `configured` one, but only a level that the model has. Undefined where the engine will find it unaided.
 */
export function startingEffort(
  row: Row | undefined,
  saved: string | null | undefined,
  configured: string | null | undefined,
): string | undefined {
  const wanted = saved ?? configured;
  if (wanted == null) return undefined;
  if (row?.supported_reasoning_levels.some(({ effort }) => effort === wanted)) return saved ?? undefined;
  return row?.default_reasoning_level ?? undefined;
}
