import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Model } from '#protocol/v2';
import { fileIdentity } from '../base/file-identity.js';
import { rememberLast } from '../base/remember-last.js';
import type { Config } from '../config/config-schema.js';
import type { Provider } from '../config/provider-schema.js';
import { engineBinary } from '../engines/engine-paths.js';
import { REVIEWER_SLUG, type Row } from '../responses/catalog-row.js';
import { RejectedRowError, reuseCatalog, serializeCatalog, writeCatalog } from './catalog-file.js';
import { codeModeHost, verifyCodeModeHost } from './code-mode-host.js';
import { type Listing, listingWarning, listProviders } from './listing/provider-listing.js';
import { nativeRows, type NativeSource } from './native/native-rows.js';
import { subscription } from './native/resolve-model.js';
import { pickerEntry } from './picker.js';
import type { RowSources } from './rows/alias-row.js';
import { buildRows } from './rows/build-rows.js';

export interface Catalog {
  /** For the executor's `model_catalog_json`. Its content never changes. */
  file: string;
  /** Changes with the rows and with the executor's binary, and with nothing else. */
  digest: string;
  /** The executor's binary. */
  engine: string;
  /** The aliases' rows, then the native ones. */
  rows: readonly Row[];
  /** The aliases as `model/list` gives them. */
  entries: readonly Model[];
  /** What the user should be told, once each. */
  warnings: readonly string[];
}

const lastCatalog = rememberLast<Catalog>();

/**
 * The executor's catalog for this config and the native catalog as they are now. It changes no native file.
 * While nothing has changed it costs a few `stat` calls, so callers ask on each request.
 */
export async function prepareCatalog(config: Config, source: NativeSource): Promise<Catalog> {
  const engine = config.gatewayEngine ?? source.engine;
  const binary = engineBinary(engine);
  const hostIdentity = fileIdentity(codeModeHost(binary));
  const [native, listings] = await knownRows(config, source);
  const binaries = `${fileIdentity(binary)}\n${hostIdentity}`;
  const sources = { config, native, listings, codeMode: hostIdentity !== undefined };

  const build = async (): Promise<Catalog> => {
    const warnings = [...listings].flatMap(([provider, listing]) => listingWarning(provider, listing) ?? []);
    const catalog = await buildCatalog(sources, engine, binaries).catch((error: unknown) => {
      // One provider's odd listing must not cost the user every gateway model.
      if (!(error instanceof RejectedRowError) || listings.size === 0) throw error;
      warnings.push(`The providers' own model listings are not used. ${error.message}`);
      return buildCatalog({ ...sources, listings: undefined }, engine, binaries);
    });
    return { ...catalog, warnings: [...warnings, ...catalog.warnings] };
  };
  const catalog = await lastCatalog([config, native, binaries, ...listings.values()], build);
  return existsSync(catalog.file) ? catalog : build();
}

/**
 * The answer to `GET /v1/models`, in the form that an engine's `model_catalog_url` reads. Every alias gets a plain
 * row, since the native prompts belong to the caller's own engine. The reviewer follows, hidden, or the caller's
 * models would review themselves.
 */
export async function publishedRows(config: Config, source: NativeSource): Promise<{ models: Row[] }> {
  const [native, listings] = await knownRows(config, source);
  const { aliases, carried } = buildRows({ config, native, listings, codeMode: true, plain: true });
  return { models: [...aliases, ...carried.filter(({ slug }) => slug === REVIEWER_SLUG)] };
}

function knownRows(config: Config, source: NativeSource): Promise<[Row[], Map<Provider, Listing>]> {
  return Promise.all([nativeRows(source, config.stateDirectory), listProviders(config, source)]);
}

async function buildCatalog(sources: RowSources, engine: string, binaries: string): Promise<Catalog> {
  const { stateDirectory } = sources.config;
  const { aliases, carried } = buildRows(sources);
  const rows = [...aliases, ...carried];
  const text = serializeCatalog(rows);
  const runsCodeMode = (subscription(sources.config) ? rows : aliases).some(usesCodeMode);
  const digest = createHash('sha256').update(`${binaries}\n${runsCodeMode}\n`).update(text).digest('hex');
  const file = path.join(stateDirectory, 'catalogs', `${digest}.json`);

  let warnings: string[] = [];
  if (!(await reuseCatalog(file, text))) {
    if (runsCodeMode) await verifyCodeModeHost(engineBinary(engine), stateDirectory);
    warnings = await writeCatalog({ aliases, carried }, { file, engine, stateDirectory });
  }
  return { file, digest, engine, rows, entries: aliases.map(pickerEntry), warnings };
}

function usesCodeMode(row: Row): boolean {
  return row.tool_mode?.startsWith('code_mode') === true;
}
