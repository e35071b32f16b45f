import type { Model } from '#protocol/v2';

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
