import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { resolvePath } from '../../base/resolve-path.js';

interface Settings {
  model_catalog_json?: unknown;
  profile?: string;
  profiles?: Record<string, Settings | undefined>;
}

/** The file that `model_catalog_json` names in the user's `config.toml`. */
export async function configuredCatalog(configFile: string): Promise<string | undefined> {
  try {
    const text = new TextDecoder().decode(await readFile(configFile));
    if (!text.includes('model_catalog_json')) return undefined;
    const settings: Settings = (await import('smol-toml')).parse(text);
    const file = settings.profiles?.[settings.profile ?? '']?.model_catalog_json ?? settings.model_catalog_json;
    return typeof file === 'string' ? resolvePath(file, path.dirname(configFile)) : undefined;
  } catch {
    // The engine reports a broken file itself, and goes on without it.
    return undefined;
  }
}
