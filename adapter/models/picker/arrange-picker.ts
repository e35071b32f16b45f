import type { Model } from '#protocol/v2';
import type { Config } from '../../config/config-schema.js';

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
