import { isObject } from '../../base/json.js';
import type { Row } from './row.js';

/** The rows of a `{models: [...]}` document. Entries that no engine could take for a row are left out. */
export function rowsIn(document: unknown): Row[] {
  const models = (document as { models?: unknown } | null | undefined)?.models;
  return Array.isArray(models) ? models.filter(isRow) : [];
}

function isRow(value: unknown): value is Row {
  const row = value as Partial<Row> | null;
  return (
    typeof row?.slug === 'string' &&
    isListOf(row.supported_reasoning_levels, (level) => isObject(level) && typeof level.effort === 'string') &&
    isListOf(row.input_modalities ?? [], (modality) => typeof modality === 'string')
  );
}

function isListOf(value: unknown, isEntry: (entry: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(isEntry);
}
