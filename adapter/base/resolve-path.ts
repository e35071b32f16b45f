import { homedir } from 'node:os';
import path from 'node:path';

/** Makes a path absolute as a shell in `directory` would, `~` included. */
export function resolvePath(typed: string, directory = process.cwd()): string {
  const expanded = typed === '~' || typed.startsWith('~/') ? path.join(homedir(), typed.slice(1)) : typed;
  return path.resolve(directory, expanded);
}
