import { awakeTimeout } from '../../base/awake-timeout.js';
import { asClientOf } from '../../engines/engine-client.js';
import { StdioEngine } from '../../engines/stdio-engine.js';

const TIMEOUT_MS = 15_000;
const SETTINGS = ['cli_auth_credentials_store="file"', 'features.plugins=false', 'features.apps=false'];

/**
 * Has an engine renew the login in `home`. A refresh token works once, so Lockstep never spends one or writes the
 * file itself. An engine renews an expiring login unasked; `force` is for one that looks live. Whether it worked shows
 * in the file.
 */
export async function refreshLogin(engine: string, home: string, { force }: { force: boolean }): Promise<void> {
  const server = await StdioEngine.start({
    engine,
    args: ['app-server', ...SETTINGS.flatMap((setting) => ['-c', setting])],
    env: { CODEX_HOME: home, CODEX_SQLITE_HOME: undefined, CODEX_API_KEY: undefined, CODEX_ACCESS_TOKEN: undefined },
  });
  const cancel = awakeTimeout(() => server.close(), TIMEOUT_MS);
  await asClientOf(server, (call) => call('account/read', { refreshToken: force })).catch(() => {});
  cancel();
}
