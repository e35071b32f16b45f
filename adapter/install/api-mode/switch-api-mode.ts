import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../base/errors.js';
import { writePrivateFile } from '../../base/private-files.js';
import type { Row } from '../../responses/catalog-row.js';
import type { Target } from '../target.js';
import { LOST, savedSettings, settingsBefore } from './saved-settings.js';
import { type Settings, withUserSettings } from './user-settings.js';
import { KEYS, type Wanted, wantedSettings } from './wanted-settings.js';

/** Makes the gateway a plain provider of the user's own engine. Running it again brings the models up to date. */
export async function turnOn(target: Target, model?: string): Promise<string> {
  const saved = await settingsBefore(target.codexHome);
  // An engine cannot read a config that names a catalog which has gone, or which is too old for it.
  const renewed = saved && (await writeCatalog(target, saved));
  return withUserSettings(target, async (user) => {
    const now = await user.read(KEYS);
    const { settings, aliases } = renewed ?? (await writeCatalog(target, now));
    const chosen = chooseDefault(aliases, model, now);

    // Saved first and only once, so that `off` works after a crash here, and after a second `on`.
    await savedSettings(target.codexHome).update((before) => before ?? saved ?? now);
    const { filePath, overriddenMetadata } = await user.write({ ...settings, ...chosen });
    if (overriddenMetadata) console.error(`Another layer of Codex's config wins: ${overriddenMetadata.message}`);
    return `API mode is on in ${filePath}. Keep \`gateway serve\` running, and restart Codex.`;
  });
}

/** Gives each key the value that it had, or removes it. */
export async function turnOff(target: Target): Promise<string> {
  const before = await settingsBefore(target.codexHome);
  if (!before) return 'API mode is off already.';

  const { filePath } = await withUserSettings(target, (user) => user.write(before));
  await savedSettings(target.codexHome).update(() => null);
  return isDeepStrictEqual(before, LOST)
    ? `API mode is off. Its keys are gone from ${filePath}, as their earlier values were lost with Lockstep's state. Restart Codex.`
    : `API mode is off, and ${filePath} has its own settings back. Restart Codex.`;
}

async function writeCatalog(target: Target, before: Settings): Promise<Wanted> {
  const wanted = await wantedSettings(target, before);
  await writePrivateFile(wanted.catalog.file, wanted.catalog.text);
  return wanted;
}

function chooseDefault(aliases: Row[], typed: string | undefined, now: Settings): Settings {
  const named = aliases.find(({ slug }) => slug === (typed ?? now.model));
  const row = typed === undefined ? (named ?? aliases[0]) : named;
  if (!row) {
    const known = aliases.map(({ slug }) => slug).join(', ');
    throw new UserError(
      known ? `"${typed}" is not an alias. Pick one of: ${known}.` : 'The config has no models. Run `gateway init`.',
    );
  }
  const keepsEffort = row.supported_reasoning_levels.some(({ effort }) => effort === now.model_reasoning_effort);
  return { model: row.slug, ...(!keepsEffort && { model_reasoning_effort: null }) };
}
