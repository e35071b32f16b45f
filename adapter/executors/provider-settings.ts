import { RETRIES_HEADER } from '../gateway/responses/caller.js';
import type { GatewayAccess } from './executor-command.js';

/** If the file has gone, the gateway refuses the stand-in and makes a new token, and the engine asks for it again. */
const PRINT_TOKEN = 'read -r token < "$0"; printf %s "${token:-none}"';

/** The engine's default. More would have an older engine repeat a failed compaction for hours. */
const RETRIES = 5;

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
