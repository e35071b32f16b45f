import { readFileSync, statSync } from 'node:fs';
import { errorCode, errorMessage, UserError } from '../base/errors.js';
import { resolvePath } from '../base/resolve-path.js';
import type { Config } from './config-schema.js';
import { MAX_CONFIG_BYTES } from './model-names.js';

let last: { file: string; bytes: Buffer; config: Promise<Config> } | undefined;

/**
 * Reads and checks a gateway config, and makes its paths absolute. Every fault is a `UserError`.
 * An unchanged file gives the same object for the price of one small read, so callers may ask on each request.
 */
export async function readConfig(typedFile: string): Promise<Config> {
  const file = resolvePath(typedFile);
  const bytes = read(file);
  if (last?.file !== file || !last.bytes.equals(bytes)) {
    const config = import('./parse-config.js').then(({ parseConfig }) => parseConfig(bytes, file));
    last = { file, bytes, config };
  }
  return last.config;
}

function read(file: string): Buffer {
  try {
    const stats = statSync(file);
    if (stats.isFile() && stats.size <= MAX_CONFIG_BYTES) return readFileSync(file);
  } catch (cause) {
    throw new UserError(
      errorCode(cause) === 'ENOENT'
        ? `There is no gateway config at ${file}. Run \`gateway init\` to write one, or name another with --config.`
        : `The gateway config ${file} cannot be read (${errorMessage(cause)}). Check its owner and mode.`,
      { cause },
    );
  }
  throw new UserError(`The gateway config ${file} is not a file of at most 4 MiB. Name the JSON file with --config.`);
}
