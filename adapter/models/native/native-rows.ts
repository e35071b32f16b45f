import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { fileIdentity } from '../../base/file-identity.js';
import { parseObject } from '../../base/json.js';
import { rememberLast } from '../../base/remember-last.js';
import { resolvePath } from '../../base/resolve-path.js';
import { askEngine, engineVersion } from '../../engines/ask-engine.js';
import { REVIEWER_SLUG, type Row, rowsIn } from '../../responses/catalog-row.js';

export interface NativeSource {
  /** The native engine's binary. */
  engine: string;
  codexHome: string;
  /** The `model_catalog_json` that the client gave on the command line. */
  nativeCatalog?: string | undefined;
}

const lastCatalogPath = rememberLast<string | undefined>();
const lastRows = rememberLast<Row[]>();

/**
 * The rows that the native engine runs on, found as it finds them: the user's own catalog, else the cache that this
 * version of it fetched, else those in its binary. While no source changes, the same array comes back.
 */
export async function nativeRows(source: NativeSource, stateDirectory: string): Promise<Row[]> {
  const { engine, codexHome, nativeCatalog } = source;
  const settings = path.join(codexHome, 'config.toml');
  const cache = path.join(codexHome, 'models_cache.json');
  const own = nativeCatalog ?? (await lastCatalogPath([fileIdentity(settings)], () => configuredCatalog(settings)));

  return lastRows([fileIdentity(engine), own && fileIdentity(own), fileIdentity(cache)], async () => {
    const rows = (await ownRows(own)) ?? (await cachedRows(cache, engine, stateDirectory)) ?? [];
    if (rows.some(isReviewer)) return rows;
    const bundled = await bundledRows(engine, stateDirectory);
    return rows.length > 0 ? [...rows, ...bundled.filter(isReviewer)] : bundled;
  });
}

async function ownRows(file: string | undefined): Promise<Row[] | undefined> {
  const catalog = file === undefined ? undefined : await readCatalog(file);
  // A catalog that Lockstep wrote holds aliases, which must not be taken for native models.
  return catalog?.lockstep_version === undefined ? catalog && rowsIn(catalog) : undefined;
}

async function cachedRows(file: string, engine: string, stateDirectory: string): Promise<Row[] | undefined> {
  const cache = await readCatalog(file);
  // Another version's cache may lack new models and fields that this one needs.
  return cache && cache.client_version === (await engineVersion(engine, stateDirectory)) ? rowsIn(cache) : undefined;
}

async function bundledRows(engine: string, stateDirectory: string): Promise<Row[]> {
  const rows = rowsIn(parseObject(await askEngine(engine, ['debug', 'models', '--bundled'], stateDirectory)));
  if (rows.some(isReviewer)) return rows;
  throw new UserError(`The engine ${engine} does not list the model ${REVIEWER_SLUG}. Use Codex 0.162.0 or later.`);
}

function readCatalog(file: string): Promise<ReturnType<typeof parseObject>> {
  return readFile(file, 'utf8').then(parseObject, () => undefined);
}

function isReviewer(row: Row): boolean {
  return row.slug === REVIEWER_SLUG;
}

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
