import { createInterface } from 'node:readline';
import { awakeTimeout } from '../../base/awake-timeout.js';
import { parseObject } from '../../base/json.js';
import { EngineProcess } from '../../engines/engine-process.js';

const TIMEOUT_MS = 15_000;
const SETTINGS = ['cli_auth_credentials_store="file"', 'features.plugins=false', 'features.apps=false'];

/**
 * Has an engine renew the login in `home`. A refresh token works once, so Lockstep never spends one or writes the
 * file itself. An engine renews an expiring login unasked; `force` is for one that looks live. Whether it worked shows
 * in the file.
 */
export async function refreshLogin(engine: string, home: string, { force }: { force: boolean }): Promise<void> {
  const server = await EngineProcess.start({
    engine,
    args: ['app-server', ...SETTINGS.flatMap((setting) => ['-c', setting])],
    env: { CODEX_HOME: home, CODEX_SQLITE_HOME: undefined, CODEX_API_KEY: undefined, CODEX_ACCESS_TOKEN: undefined },
  });
  const send = (method: string, params: object): boolean =>
    server.child.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);

  const cancel = awakeTimeout(() => void server.stop(), TIMEOUT_MS);
  send('initialize', { clientInfo: { name: 'lockstep', version: '1' } });
  for await (const line of createInterface(server.child.stdout)) {
    const id = parseObject(line)?.id;
    if (id === 'initialize') send('account/read', { refreshToken: force });
    if (id === 'account/read') void server.stop();
  }
  cancel();
  await server.exited;
}
