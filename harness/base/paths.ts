import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import path from 'node:path';

const root = path.dirname(createRequire(import.meta.url).resolve('codex-lockstep/package.json'));

/** A path inside this package, the same whether the caller runs from source or from dist/. */
export const packagePath = (...segments: string[]): string => path.join(root, ...segments);

/** A path in the folder where installed engines and their digests are kept. Deleting it loses nothing. */
export const cachePath = (...segments: string[]): string =>
  path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'lockstep', ...segments);

/** Makes a path absolute as a user typed it. A shell leaves `~` alone in `--flag=~/x` and inside quotes. */
export const userPath = (typed: string): string => path.resolve(typed.replace(/^~(?=$|\/)/, homedir));

/** A path as it is best read: relative inside the current folder, else absolute. */
export function shownPath(file: string): string {
  const relative = path.relative('.', file);
  return relative.startsWith('..') ? file : relative || '.';
}
