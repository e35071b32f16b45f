import type { ConfigReadResponse } from '#protocol/v2';
import type { Host } from '../../host/host.js';
import type { SavedDefault } from '../../host/state.js';
import type { Session } from '../session.js';

/** The layers of the engine's config that yield to the user's own choice. */
const BELOW_THE_USER = new Set(['packagedDefaults', 'mdm', 'system', 'enterpriseManaged', 'user']);

/** The saved alias, unless `config.toml` has a newer choice, a project or a flag overrides it, or it is not on offer. */
export async function defaultInForce(
  settings: ConfigReadResponse | undefined,
  host: Host,
): Promise<SavedDefault | undefined> {
  await host.usableConfig();
  const saved = host.state.defaults.read().find(({ codexHome }) => codexHome === host.codexHome);
  if (!saved || !settings || settings.config.model !== saved.replaces) return undefined;
  if (!BELOW_THE_USER.has(settings.origins.model?.name.type ?? 'user')) return undefined;
  if ((await host.offer())?.catalog.entries.some(({ id }) => id === saved.model)) return saved;

  // A refusal here would keep a client that opens a chat as it launches from launching at all.
  host.notices.add(`Your default model, ${saved.model}, is unavailable. New chats start on the native default.`);
  return undefined;
}

/** The native engine's config as it applies in `cwd`. Undefined if the engine cannot read it. */
export async function nativeSettings(
  cwd: string | null | undefined,
  { native }: Session,
): Promise<ConfigReadResponse | undefined> {
  const reply = await native.ask<ConfigReadResponse>('config/read', { cwd: cwd ?? null });
  return reply.ok ? reply.result() : undefined;
}
