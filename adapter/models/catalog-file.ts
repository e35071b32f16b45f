import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { errorMessage, UserError } from '../base/errors.js';
import { writePrivateFile } from '../base/private-files.js';
import { askEngine } from '../engines/ask-engine.js';
import { configFlag } from '../engines/codex-arguments.js';
import { REVIEWER_SLUG, type Row } from '../responses/catalog-row.js';
import type { Rows } from './rows/build-rows.js';

const KEEP_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

interface Target {
  file: string;
  /** The engine that will load the file. */
  engine: string;
  stateDirectory: string;
}

export class RejectedRowError extends UserError {}

export function serializeCatalog(rows: readonly Row[]): string {
  return `${JSON.stringify({ lockstep_version: 1, models: rows })}\n`;
}

/** Whether an earlier launch checked and wrote these very rows. If so, the file is marked as still in use. */
export async function reuseCatalog(file: string, text: string): Promise<boolean> {
  if ((await readFile(file, 'utf8').catch(() => undefined)) !== text) return false;
  await utimes(file, new Date(), new Date()).catch(() => {});
  return true;
}

/**
 * Writes a catalog that the engine has been seen to load, since one bad row makes it reject them all.
 * A native row that it cannot read is left out, with a warning.
 */
export async function writeCatalog({ aliases, carried }: Rows, target: Target): Promise<string[]> {
  const rows = [...aliases, ...carried];
  const rejected = await rejectedRows(rows, target);
  const warnings = [...rejected].map(([row, reason]) => {
    const message =
      `The model ${row.slug} cannot be used in gateway chats. The engine ${target.engine} rejects its row: ${reason}. ` +
      'A newer engine may accept it.';
    if (aliases.includes(row) || row.slug === REVIEWER_SLUG) throw new RejectedRowError(message);
    return message;
  });
  await writePrivateFile(target.file, serializeCatalog(rows.filter((row) => !rejected.has(row))));
  // What cannot be checked or removed can wait for the next sweep.
  await sweep(path.dirname(target.file)).catch(() => {});
  return warnings;
}

async function rejectedRows(rows: Row[], target: Target): Promise<Map<Row, string>> {
  const reason = await rejection(rows, target);
  if (reason === undefined) return new Map();
  if (rows.length === 1) return new Map(rows.map((row) => [row, reason]));
  const half = rows.length >> 1;
  return new Map([
    ...(await rejectedRows(rows.slice(0, half), target)),
    ...(await rejectedRows(rows.slice(half), target)),
  ]);
}

async function rejection(rows: Row[], { file, engine, stateDirectory }: Target): Promise<string | undefined> {
  const trial = `${file}.${randomUUID()}`;
  await writePrivateFile(trial, serializeCatalog(rows));
  try {
    await askEngine(engine, ['-c', configFlag('model_catalog_json', trial), 'debug', 'models'], stateDirectory);
    return undefined;
  } catch (error) {
    const reason = /failed to parse model_catalog_json .* as JSON: (.*?)(?: at line \d+ column \d+)?$/.exec(
      errorMessage(error),
    );
    if (!reason) throw error;
    return reason[1];
  } finally {
    await rm(trial, { force: true });
  }
}

/**
 * Removes long-unused catalogs. An executor reads its file again for each chat, however long it runs, and may belong to
 * any adapter or service. Its command line names the file.
 */
async function sweep(directory: string): Promise<void> {
  let running: string | undefined;
  for (const name of await readdir(directory)) {
    const file = path.join(directory, name);
    const used = await stat(file).then(({ mtimeMs }) => mtimeMs, Date.now);
    if (Date.now() - used <= KEEP_UNUSED_MS) continue;
    running ??= await commandLines();
    if (!running.includes(name)) await rm(file, { force: true });
  }
}

/** The command lines of the processes that run now, as one text. */
async function commandLines(): Promise<string> {
  if (process.platform !== 'linux') {
    return (await promisify(execFile)('/bin/ps', ['-Aww', '-o', 'command='], { maxBuffer: 2 ** 26 })).stdout;
  }
  let text = '';
  // One at a time, since a read that fails for want of descriptors would pass for a process that has ended.
  for (const name of await readdir('/proc')) {
    if (/^\d+$/.test(name)) text += await readFile(`/proc/${name}/cmdline`, 'latin1').catch(() => '');
  }
  return text;
}
