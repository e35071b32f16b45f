import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { errorCode, UserError } from '../base/errors.js';
import { withLock, writePrivateFile } from '../base/private-files.js';

/** The bearer of `gateway serve`. It is made on first use and then kept, so that clients outlast a restart. */
export async function serviceToken(stateDirectory: string): Promise<string> {
  const file = tokenFile(stateDirectory);
  return (await readToken(file)) ?? withLock(file, async () => (await readToken(file)) ?? createToken(file));
}

export const tokenFile = (stateDirectory: string): string => path.join(stateDirectory, 'token');

async function readToken(file: string): Promise<string | undefined> {
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
  const token = text?.trim();
  if (token === undefined || /^[\x21-\x7e]{16,}$/.test(token)) return token;
  throw new UserError(
    `${file} must hold a token of 16 or more characters and nothing else. Delete it to get a new one.`,
  );
}

async function createToken(file: string): Promise<string> {
  const token = randomBytes(32).toString('hex');
  await writePrivateFile(file, `${token}\n`);
  return token;
}
