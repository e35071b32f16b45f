import { PROVIDER_ID } from '../../host/executor-command.js';
import { nativeSettings } from '../defaults/default-in-force.js';
import type { Session } from '../session.js';

const known = new WeakMap<Session, string[]>();

/**
 * The providers of the default chat list: the native engine's and ours. The engine goes on listing the provider that it
 * started with, whatever is written to its config, so it is asked once.
 */
export async function listedProviders(session: Session): Promise<string[]> {
  let providers = known.get(session);
  if (providers === undefined) {
    const settings = await nativeSettings(null, session);
    providers = [settings?.config.model_provider ?? 'openai', PROVIDER_ID];
    if (settings) known.set(session, providers);
  }
  return providers;
}
