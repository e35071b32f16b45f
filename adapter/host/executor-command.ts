import { isObject } from '../base/json.js';
import { configFlag, executorArguments } from '../engines/codex-arguments.js';
import type { EngineCommand } from '../engines/engine-command.js';
import type { Catalog } from '../models/prepare-catalog.js';
import { RETRIES_HEADER } from '../responses/caller.js';

/** The executor's model provider. It is saved in users' chats, so it never changes. */
export const PROVIDER_ID = 'lockstep';
/** If the file has gone, the gateway refuses the stand-in and makes a new token, and the engine asks for it again. */
const PRINT_TOKEN = 'read -r token < "$0"; printf %s "${token:-none}"';
/** The engine's default. More would have an older engine repeat a failed compaction for hours. */
const RETRIES = 5;

export interface GatewayAccess {
  url: string;
  tokenFile: string;
}

/** How to start an executor: as the client started the native engine, on the same home, but pointed at the gateway. */
export function executorCommand(
  catalog: Pick<Catalog, 'engine' | 'file'>,
  access: GatewayAccess,
  clientArgs: readonly string[],
  clientEnv = process.env,
): EngineCommand {
  const settings = {
    model_provider: PROVIDER_ID,
    model_catalog_json: catalog.file,
    [`model_providers.${PROVIDER_ID}`]: providerSettings(access),
    'features.unbounded_connection_retries': false,
    // With any other store, a provider's 401 makes the engine refresh and rewrite the native login.
    cli_auth_credentials_store: 'ephemeral',
    'features.step_model_switching': true,
    suppress_unstable_features_warning: true,
    // Memories are made from all chats of a home. Each engine would send the other's chats to its own provider.
    'features.memories': false,
    'memories.generate_memories': false,
    // Otherwise the tool lists of earlier turns stay in the history.
    'features.incremental_tools': false,
  };
  return {
    engine: catalog.engine,
    args: executorArguments(clientArgs, overrides(settings)),
    env: environment(clientEnv),
  };
}

function overrides(table: object, prefix = ''): string[] {
  return Object.entries(table).flatMap(([key, value]) =>
    isObject(value) ? overrides(value, `${prefix}${key}.`) : configFlag(prefix + key, value),
  );
}

function environment({ NO_PROXY, no_proxy }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const withLoopback = (hosts?: string): string => (hosts === '*' ? hosts : hosts ? `${hosts},127.0.0.1` : '127.0.0.1');
  return {
    NO_PROXY: withLoopback(NO_PROXY ?? no_proxy),
    no_proxy: withLoopback(no_proxy ?? NO_PROXY),
    CODEX_API_KEY: undefined,
    CODEX_ACCESS_TOKEN: undefined,
  };
}

/** The gateway as an entry of an engine's `model_providers`. */
export function providerSettings({
  url,
  tokenFile,
}: GatewayAccess): Record<string, string | number | Record<string, string | string[]>> {
  return {
    name: 'Lockstep',
    base_url: url,
    // In an argument, every user could read the token. In the environment, every command and hook would inherit it.
    // Without a `cwd`, the engine panics once the folder that it was launched in has been deleted.
    auth: { command: '/bin/sh', args: ['-c', PRINT_TOKEN, tokenFile], cwd: '/' },
    // The gateway decides what is tried again. It uses the engine's retries of a stream to show the user that it waits.
    request_max_retries: 0,
    stream_max_retries: RETRIES,
    http_headers: { [RETRIES_HEADER]: String(RETRIES) },
  };
}
