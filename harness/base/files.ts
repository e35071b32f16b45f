import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { z } from 'zod';
import { CannotRun, messageOf } from './errors.js';

export const isFile = (file: string): boolean => existsSync(file) && statSync(file).isFile();

/** The regular files below a folder, as sorted relative paths. */
export async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .sort();
}

/** Reads a JSON file. `advice` is the next step, should it be unreadable. */
export async function readJson(file: string, advice: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(file)));
  } catch (error) {
    throw new CannotRun(`${file} cannot be read: ${messageOf(error)}. ${advice}`);
  }
}

/** Checks what was read from `file`, and names the first fields that are wrong. */
export function conform<Value>(schema: z.ZodType<Value>, value: unknown, file: string, advice: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issues = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join('.') || 'top level'}: ${message}`);
  throw new CannotRun(`${file} is not valid (${issues.join('; ')}). ${advice}`);
}

/** Writes a result whole or not at all, with its folders. */
export async function writeOutput(file: string, content: string | Buffer): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFileAtomic(file, content);
  } catch (error) {
    throw new CannotRun(`${file} cannot be written: ${messageOf(error)}. Name another place for it.`);
  }
}

export const jsonText = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;
