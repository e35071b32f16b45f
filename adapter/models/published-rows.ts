import type { Config } from '../config/config-schema.js';
import { listProviders } from './listing/list-providers.js';
import { nativeRows, type NativeSource } from './native/native-rows.js';
import { REVIEWER_SLUG } from './resolve-model.js';
import { buildRows } from './rows/build-rows.js';
import type { Row } from './rows/row.js';

/**
 * The answer to `GET /v1/models`, in the form that an engine's `model_catalog_url` reads. Every alias gets a plain
 * row, since the native prompts belong to the caller's own engine. The reviewer follows, hidden, or the caller's
 * models would review themselves.
 */
export async function publishedRows(config: Config, source: NativeSource): Promise<{ models: Row[] }> {
  const [native, listings] = await Promise.all([
    nativeRows(source, config.stateDirectory),
    listProviders(config, source),
  ]);
  const { aliases, carried } = buildRows({ config, native, listings, codeMode: true, plain: true });
  return { models: [...aliases, ...carried.filter(({ slug }) => slug === REVIEWER_SLUG)] };
}
