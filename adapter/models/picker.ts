import type { Model, ModelListParams, ModelListResponse } from '#protocol/v2';
import { UserError } from '../base/errors.js';
import type { Config } from '../config/config-schema.js';
import type { Row } from '../responses/catalog-row.js';

type PickerSettings = Pick<Config, 'nativeModelPicker' | 'nativeModelPickerPlacement'>;

/**
 * The whole picker, hidden entries included: each model once, and one default.
 * `native` is the native engine's complete list, asked for with `includeHidden`.
 */
export function arrangePicker(native: readonly Model[], aliases: readonly Model[], settings: PickerSettings): Model[] {
  const { nativeModelPicker: selection, nativeModelPickerPlacement: placement } = settings;
  const isSelected = (id: string): boolean => placement !== 'hidden' && (selection?.includes(id) ?? true);
  const selected = native.map((entry) => ({ ...entry, hidden: entry.hidden || !isSelected(entry.id) }));
  const added = aliases.filter((alias) => !native.some(({ id }) => id === alias.id));
  const entries = placement === 'first' ? [...selected, ...added] : [...added, ...selected];

  const shown = entries.filter(({ hidden }) => !hidden);
  const candidates = shown.length > 0 ? shown : entries;
  const chosen = candidates.find(({ isDefault }) => isDefault) ?? candidates[0];
  return entries.map((entry) => ({ ...entry, isDefault: entry === chosen }));
}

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

/** The desktop app asks for this many entries, hidden ones included, and never for a second page. */
const DESKTOP_PAGE_SIZE = 100;

/** Tells the user of models that the desktop app will never show. */
export function overflowWarning(picker: readonly Model[], aliases: readonly Model[]): string | undefined {
  const lost = picker.slice(DESKTOP_PAGE_SIZE).filter(({ hidden }) => !hidden);
  if (lost.length === 0) return undefined;

  const native = picker.filter((entry) => !entry.hidden && !aliases.some(({ id }) => id === entry.id));
  const everyNative = native.length > 0 && native.every((entry) => lost.includes(entry));
  return (
    `The desktop app shows only the first ${DESKTOP_PAGE_SIZE} models, so it will miss ${lost.length}, ` +
    `from ${lost[0]?.id} on${everyNative ? ', including every native one' : ''}. ` +
    `Remove aliases from the gateway config${everyNative ? ', or set "nativeModelPickerPlacement" to "first"' : ''}.`
  );
}

/** An alias's row as an engine would give it in `model/list`, so that listing models starts no executor. */
export function pickerEntry(row: Row): Model {
  return {
    id: row.slug,
    model: row.slug,
    upgrade: null,
    upgradeInfo: null,
    availabilityNux: null,
    displayName: row.display_name,
    description: row.description ?? '',
    modelSpecialty: row.model_specialty ?? null,
    hidden: false,
    supportedReasoningEfforts: row.supported_reasoning_levels.map(({ effort, description }) => ({
      reasoningEffort: effort,
      description,
    })),
    defaultReasoningEffort: row.default_reasoning_level ?? 'none',
    inputModalities: (row.input_modalities ?? ['text', 'image']) as Model['inputModalities'],
    supportsPersonality: false,
    multiAgentVersion: (row.multi_agent_version ?? null) as Model['multiAgentVersion'],
    additionalSpeedTiers: row.additional_speed_tiers ?? [],
    serviceTiers: row.service_tiers ?? [],
    defaultServiceTier: row.default_service_tier ?? null,
    availableAccessPrograms: null,
    isDefault: false,
  };
}
