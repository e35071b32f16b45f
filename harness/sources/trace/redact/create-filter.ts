import { randomBytes } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { CannotRun, messageOf } from '../../../base/errors.js';
import { cachePath } from '../../../base/paths.js';
import { schemaDocument } from '../../../engines/run-engine.js';
import { outlinesOf } from './outlines.js';
import { Placeholders } from './placeholders.js';
import { RawFilter } from './raw-filter.js';
import { Redactor } from './redactor.js';

/** Decides what reaches the trace: of a `frame`, of a provider's `event`, and of the `text` of an id outside both. */
export type Filter = RawFilter | Redactor;

/** The filter for one trace. Every recorder that writes to that file gives the same text the same placeholder. */
export async function createFilter(trace: string, engine: string, raw: boolean): Promise<Filter> {
  const placeholders = new Placeholders(`${await userSecret()}${trace}\0`);
  if (raw) return new RawFilter(placeholders);
  // A wrapper may not print a schema. The pinned engine's then redacts whatever is newer than itself.
  const schema = await schemaDocument(engine).catch(async () => {
    const { resolveEngine } = await import('../../../engines/resolve-engine.js');
    return schemaDocument((await resolveEngine()).path);
  });
  return new Redactor(outlinesOf(schema), placeholders);
}

async function userSecret(): Promise<string> {
  const file = cachePath('redaction-secret');
  const read = (): Promise<string> => readFile(file, 'utf8');
  const create = async (): Promise<string> => {
    await mkdir(path.dirname(file), { recursive: true });
    const release = await lock(file, { realpath: false, retries: { retries: 12, minTimeout: 10 } });
    return read()
      .catch(() => writeFileAtomic(file, randomBytes(32).toString('hex'), { mode: 0o600 }).then(read))
      .finally(release);
  };
  return read()
    .catch(create)
    .catch((error: unknown) => {
      throw new CannotRun(`${file} cannot be written: ${messageOf(error)}. Set XDG_CACHE_HOME to a writable folder.`);
    });
}
