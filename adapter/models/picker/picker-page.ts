import type { Model, ModelListParams, ModelListResponse } from '#protocol/v2';
import { UserError } from '../../base/errors.js';

/** One page of the picker. Cursors, limits and the words of a refusal are the engine's. */
export function pickerPage(picker: readonly Model[], params: ModelListParams): ModelListResponse {
  const entries = params.includeHidden ? picker : picker.filter(({ hidden }) => !hidden);
  const cursor = params.cursor ?? '0';
  if (!/^\+?\d+$/.test(cursor)) throw new UserError(`invalid cursor: ${cursor}`);
  const start = Number(cursor);
  if (start > entries.length) throw new UserError(`cursor ${start} exceeds total models ${entries.length}`);

  const end = start + Math.max(params.limit ?? entries.length, 1);
  return { data: entries.slice(start, end), nextCursor: end < entries.length ? String(end) : null };
}
