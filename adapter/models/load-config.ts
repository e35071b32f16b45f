import { readConfig } from '../config/read-config.js';
import type { Config } from '../config/config-schema.js';

/** The config in force: the user's file, and the models of any other Lockstep gateway that it names. */
export async function loadConfig(typedFile: string): Promise<Config> {
  const config = await readConfig(typedFile);
  if (!config.providers.some(({ remoteModels }) => remoteModels)) return config;
  const { withRemoteModels } = await import('./listing/with-remote-models.js');
  return withRemoteModels(config);
}
