import path from 'node:path';
import { scopeName } from '../../base/digest.js';
import { UserError } from '../../base/errors.js';
import { isObject } from '../../base/json.js';
import { JsonStore } from '../../base/json-store.js';
import { defaultStateDirectory } from '../../config/default-paths.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import { configuredCatalog } from '../../models/native/native-rows.js';
import type { Settings } from './user-settings.js';

export const PROVIDER_KEY = `model_providers.${PROVIDER_ID}`;

/** What stands in for a record that has been deleted: the keys that could not work without the gateway are removed. */
export const LOST: Settings = { model_provider: null, [PROVIDER_KEY]: null, model_catalog_json: null, model: null };

/** Where API mode keeps its files for a Codex home. `off` must find them with no gateway config, or a broken one. */
export function apiModeFolder(codexHome: string): string {
  return path.join(defaultStateDirectory(), 'api-mode', scopeName(codexHome));
}

/** The settings to go back to. Null while API mode is off, which only `config.toml` can say once the record has gone. */
export async function settingsBefore(codexHome: string): Promise<Settings | null> {
  const saved = savedSettings(codexHome).read();
  if (saved) return saved;
  const catalog = await configuredCatalog(path.join(codexHome, 'config.toml'));
  return /\/lockstep\/api-mode\/\w+\/catalog\.json$/.test(catalog ?? '') ? LOST : null;
}

/** What each key held before API mode, with null for one that was absent. Null itself while API mode is off. */
export function savedSettings(codexHome: string): JsonStore<Settings | null> {
  return new JsonStore<Settings | null>({
    file: path.join(apiModeFolder(codexHome), 'before.json'),
    version: 1,
    empty: null,
    isValid: (data) => data === null || isObject(data),
    report: (message) => {
      throw new UserError(message);
    },
  });
}
