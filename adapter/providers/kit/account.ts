import { readFileSync } from 'node:fs';
import { errorMessage, UserError } from '../../base/errors.js';
import type { Provider } from '../../config/provider-schema.js';

/** Who a provider takes the gateway for. */
export interface Account {
  /** For every request, to any route. */
  headers: Record<string, string | undefined>;
  /** Tells this account from the provider's others. It stays the same when a token is renewed. */
  holder: string | undefined;
  /** The key or token, which a refusal may repeat. */
  secret: string | undefined;
  /** What the user should do if the provider rejects it. */
  advice: string;
  /** The identity of the login's file, to which usage counters belong. */
  identity?: string | undefined;
  /** Renews a login that the provider has rejected. A key cannot be renewed, and neither can a login twice. */
  renew?: () => Promise<Account>;
}

/** What it takes to sign in, apart from the config. */
export interface Access {
  /** The native engine's binary, which renews a login. */
  engine: string;
  /** The native home, whose login is not for gateway chats. */
  codexHome: string;
  /** A key that `gateway init` has yet to write to its file. */
  newKey?: string | undefined;
}

/** Signs in with the provider's key, which goes as a bearer unless the API has a header of its own for it. */
export function keyAccount(provider: Provider, { newKey }: Pick<Access, 'newKey'> = {}, header?: string): Account {
  const key = newKey ?? readKey(provider);
  const source = provider.apiKeyFile ?? provider.apiKeyEnv;
  return {
    headers: header ? { [header]: key } : { authorization: key && `Bearer ${key}` },
    holder: key,
    secret: key,
    advice: source ? `Check the key in ${source}.` : 'Give it a key with "apiKeyFile".',
  };
}

/** The provider's key, read anew each time so that a changed one applies at once. A local server has none. */
export function readKey({ id, apiKeyFile, apiKeyEnv }: Provider): string | undefined {
  const source = apiKeyFile ?? apiKeyEnv;
  if (source === undefined) return undefined;

  const key = (apiKeyFile ? readKeyFile(id, apiKeyFile) : process.env[source])?.trim();
  if (key === undefined) {
    throw new UserError(
      `Provider "${id}" has no key, because ${source} is not set. ` +
        'An app started from the Dock sees no shell variables, so use "apiKeyFile" there.',
    );
  }
  if (!isHeaderValue(key)) {
    throw new UserError(`Provider "${id}" has no usable key. ${source} must hold the key alone, as plain text.`);
  }
  return key;
}

function readKeyFile(id: string, file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (cause) {
    throw new UserError(`The key of provider "${id}" cannot be read (${errorMessage(cause)}). Check "apiKeyFile".`, {
      cause,
    });
  }
}

/** Whether a key or token can go into a header. */
export function isHeaderValue(value: unknown): value is string {
  return typeof value === 'string' && /^[\x21-\x7e]+$/.test(value);
}
