import type { Row } from '../../responses/catalog-row.js';
import type { Session } from '../session.js';
import { nativeSettings } from './default-in-force.js';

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

/** The effort in the user's `config.toml`, as it applies in `cwd`. */
export async function configuredEffort(cwd: string | null | undefined, session: Session): Promise<string | undefined> {
  return (await nativeSettings(cwd, session))?.config.model_reasoning_effort ?? undefined;
}
