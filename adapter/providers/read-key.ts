import { readFileSync } from 'node:fs';
import { errorMessage, UserError } from '../base/errors.js';
import type { Provider } from '../config/provider-schema.js';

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
  if (!/^[\x21-\x7e]+$/.test(key)) {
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
