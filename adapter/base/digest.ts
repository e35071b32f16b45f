import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

export function digest(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/** A short name for what belongs to these files or folders, however they are reached and before they exist too. */
export function scopeName(...files: string[]): string {
  return digest(files.map(canonical).join('\0'), 12);
}

function canonical(file: string): string {
  return existsSync(file) ? realpathSync(file) : path.join(canonical(path.dirname(file)), path.basename(file));
}
