import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { resolvePath } from '../../base/resolve-path.js';
import { findAlias } from '../../config/aliases.js';
import { tokenFile } from '../../gateway/service-token.js';
import { PROVIDER_ID, providerSettings } from '../../host/executor-command.js';
import { serializeCatalog } from '../../models/catalog-file.js';
import { loadConfig } from '../../models/load-config.js';
import { prepareCatalog } from '../../models/prepare-catalog.js';
import { type Row, rowsIn } from '../../responses/catalog-row.js';
import type { Target } from '../target.js';
import { apiModeFolder, PROVIDER_KEY } from './saved-settings.js';
import type { Settings } from './user-settings.js';

/** Every key that API mode sets, or that the app's picker sets while it is on. */
export const KEYS = ['model_provider', PROVIDER_KEY, 'model_catalog_json', 'model', 'model_reasoning_effort'];

export interface Wanted {
  /** The keys that make the gateway the engine's provider. */
  settings: Settings;
  aliases: Row[];
  catalog: { file: string; text: string };
}

/** What API mode needs for the config and the engine as they are now. `before` is the user's own settings. */
export async function wantedSettings(target: Target, before: Settings): Promise<Wanted> {
  const config = await loadConfig(target.config);
  if (config.port === 0) throw new UserError('API mode needs a fixed "port" in the gateway config, such as 3457.');

  const own = before.model_catalog_json;
  const nativeCatalog = typeof own === 'string' ? resolvePath(own, target.codexHome) : undefined;
  const prepared = await prepareCatalog({ ...config, gatewayEngine: undefined }, { ...target, nativeCatalog });
  // Native rows stay for sub-agents and the reviewer, but the native login is out of reach.
  const rows = rowsIn(JSON.parse(await readFile(prepared.file, 'utf8'))).map((row) =>
    findAlias(config, row.slug) ? row : { ...row, visibility: 'hide' },
  );
  const file = path.join(apiModeFolder(target.codexHome), 'catalog.json');

  const provider = providerSettings({
    url: `http://127.0.0.1:${config.port}/v1`,
    tokenFile: tokenFile(config.stateDirectory),
  });
  return {
    settings: { model_provider: PROVIDER_ID, [PROVIDER_KEY]: provider, model_catalog_json: file },
    aliases: rows.filter(({ slug }) => findAlias(config, slug)),
    catalog: { file, text: serializeCatalog(rows) },
  };
}
