import { statSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { withLock } from '../../base/private-files.js';
import type { Provider } from '../../config/provider-schema.js';
import type { Access, Account } from '../kit/account.js';
import { type Login, loginError, readLogin } from './read-login.js';

const EXPIRY_MARGIN_MS = 60_000;

/** The renewals that this process has under way, by file, so that the requests which wait for one share it. */
const renewals = new Map<string, Promise<Login>>();

/** Signs in with the provider's own login, which is renewed when it is about to expire, or its token was `rejected`. */
export async function loginAccount(provider: Provider, access: Access, rejected?: string): Promise<Account> {
  const file = provider.credentialFile ?? '';
  refuseNativeLogin(provider, file, access.codexHome);

  let login = readLogin(provider, file);
  if (isExpiring(login) || login.token === rejected) {
    const renewal =
      renewals.get(file) ?? renew(provider, file, login, access.engine).finally(() => renewals.delete(file));
    renewals.set(file, renewal);
    login = await renewal;
  }
  const { token, account, identity } = login;
  return {
    headers: { authorization: `Bearer ${token}`, 'chatgpt-account-id': account },
    holder: account,
    secret: token,
    advice: 'Run `codex login` again in the home of its "credentialFile".',
    identity,
    renew: rejected === undefined ? () => loginAccount(provider, access, token) : undefined,
  };
}

async function renew(provider: Provider, file: string, stale: Login, engine: string): Promise<Login> {
  if (path.basename(file) !== 'auth.json') {
    throw loginError(provider, file, `cannot renew ${file}, because Codex renews only a file named auth.json`);
  }
  const { refreshLogin } = await import('./refresh-login.js');
  const home = path.dirname(file);
  // Not a lock on the file itself: the engine needs the name auth.json.lock for its own.
  await withLock(path.join(home, 'lockstep-renewal'), async () => {
    // Another adapter may have renewed it while this one waited.
    if (readLogin(provider, file).token === stale.token)
      await refreshLogin(engine, home, { force: !isExpiring(stale) });
  });
  const login = readLogin(provider, file);
  if (login.expiresAt < Date.now()) throw loginError(provider, file, 'has an expired login that Codex could not renew');
  return login;
}

function refuseNativeLogin({ id }: Provider, file: string, codexHome: string): void {
  const [ours, native] = [file, path.join(codexHome, 'auth.json')].map((name) =>
    statSync(name, { bigint: true, throwIfNoEntry: false }),
  );
  if (!ours || ours.dev !== native?.dev || ours.ino !== native.ino) return;
  throw new UserError(
    `The "credentialFile" of provider "${id}" is the native login, which Lockstep never uses. ` +
      'Run `codex login` with CODEX_HOME set to a new folder, and name the auth.json there.',
  );
}

function isExpiring({ expiresAt }: Login): boolean {
  return expiresAt < Date.now() + EXPIRY_MARGIN_MS;
}
