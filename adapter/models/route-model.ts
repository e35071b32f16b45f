import { findAlias } from '../config/aliases.js';
import type { Config } from '../config/config-schema.js';
import { nativeRows, type NativeSource } from './native/native-rows.js';
import { type Resolution, resolveModel } from './resolve-model.js';

/** `resolveModel` against the native catalog as it is now, which a request for an alias does not wait for. */
export async function routeModel(config: Config, name: string, source: NativeSource): Promise<Resolution> {
  return resolveModel(config, name, findAlias(config, name) ? [] : await nativeRows(source, config.stateDirectory));
}
