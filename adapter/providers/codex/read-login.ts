import { readFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.js';
import { fileIdentity } from '../../base/file-identity.js';
import { isObject, parseObject, tryParse } from '../../base/json.js';
import { shellWord } from '../../base/shell-word.js';
import type { Provider } from '../../config/provider-schema.js';

export interface Login {
  token: string;
  account: string;
  /** Epoch milliseconds. Infinite when the token does not say. */
  expiresAt: number;
  /** The file's identity, unless the file changed while it was read. */
  identity: string | undefined;
}

/** The ChatGPT login in a file that `codex login` wrote. */
export function readLogin(provider: Provider, file: string): Login {
  const before = fileIdentity(file);
  if (before === undefined) throw loginError(provider, file, `cannot read ${file}`);
  const tokens = parseObject(readFileSync(file, 'utf8'))?.tokens;
  const { access_token: token, account_id: account } = isObject(tokens) ? tokens : {};
  if (!isHeaderValue(token) || !isHeaderValue(account)) {
    throw loginError(provider, file, `finds no ChatGPT login in ${file}`);
  }
  return { token, account, expiresAt: expiry(token), identity: before === fileIdentity(file) ? before : undefined };
}

export function loginError({ id }: Provider, file: string, problem: string): UserError {
  const home = shellWord(path.dirname(file));
  return new UserError(
    `Provider "${id}" ${problem}. Sign in with: CODEX_HOME=${home} codex -c cli_auth_credentials_store=file login`,
  );
}

function isHeaderValue(value: unknown): value is string {
  return typeof value === 'string' && /^[\x21-\x7e]+$/.test(value);
}

function expiry(token: string): number {
  const claims = tryParse(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  return isObject(claims) && typeof claims.exp === 'number' ? claims.exp * 1000 : Infinity;
}
