import { statSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { withLock } from '../../base/private-files.js';
import type { Provider } from '../../config/provider-schema.js';
import { type Login, loginError, readLogin } from './read-login.js';

const EXPIRY_MARGIN_MS = 60_000;

interface SubscriptionHeaders {
  headers: { authorization: string; 'chatgpt-account-id': string };
  /** Stays the same when the token is renewed. */
  account: string;
  /** The identity of the credential file that the token came from, to which usage counters belong. */
  identity: string | undefined;
}

interface Engine {
  engine: string;
  /** The native home, whose login is not for gateway chats. */
  codexHome: string;
}

const renewals = new Map<string, Promise<Login>>();

/** What a `codex` provider's request needs. The login is renewed when it is about to expire, or was `rejected`. */
export async function subscriptionHeaders(
  provider: Provider,
  { engine, codexHome }: Engine,
  rejected?: SubscriptionHeaders,
): Promise<SubscriptionHeaders> {
  const file = provider.credentialFile ?? '';
  refuseNativeLogin(provider, file, codexHome);

  let login = readLogin(provider, file);
  if (isExpiring(login) || bearer(login) === rejected?.headers.authorization) {
    const renewal = renewals.get(file) ?? renew(provider, file, login, engine).finally(() => renewals.delete(file));
    renewals.set(file, renewal);
    login = await renewal;
  }
  const { account, identity } = login;
  return { headers: { authorization: bearer(login), 'chatgpt-account-id': account }, account, identity };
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

function bearer({ token }: Login): string {
  return `Bearer ${token}`;
}
