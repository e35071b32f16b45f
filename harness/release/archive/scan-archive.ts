import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { Parser, type ReadEntry } from 'tar';
import { CannotRun, CheckFailure, messageOf } from '../../base/errors.js';
import { type Digests, SEALS } from './manifest.js';

const MIB = 2 ** 20;
const BLOCK = 512;
const LIMITS = { packed: 256 * MIB, unpacked: 2048 * MIB, seal: 64 * MIB, entries: 100_000 };

export interface Scanned {
  digests: Digests;
  /** The content of the manifest, the statement and its envelope. */
  seals: Map<string, Buffer>;
}

/** Hashes each file of an archive as it streams by. Nothing is unpacked to disk. */
export async function scanArchive(file: string, limits = LIMITS): Promise<Scanned> {
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile()) throw new CannotRun(`There is no file ${file}. Give one that "harness archive" wrote.`);
  const tooLarge = (what: string): CannotRun =>
    new CannotRun(`${file} is refused: ${what}. Archive fewer engine pairs at a time.`);
  if (found.size > limits.packed) throw tooLarge(`it is over ${limits.packed / MIB} MiB`);

  const scanned: Scanned = { digests: new Map(), seals: new Map() };
  let [fault, entries, unpacked]: [Error | undefined, number, number] = [undefined, 0, 0];
  // The parser stops at the end mark. What follows it, as in two joined archives, `tar --ignore-zeros` would unpack.
  let [parsed, filled] = [0, 0];
  const countParsed = (size: number): void => void (parsed += BLOCK * (1 + Math.ceil(size / BLOCK)));
  const onEntry = (entry: ReadEntry): void => {
    countParsed(entry.size);
    const name = entry.path.replace(/^\.\//, '');
    const limit = SEALS.includes(name) ? limits.seal : limits.unpacked;
    if (++entries > limits.entries) fault ??= tooLarge(`it has over ${limits.entries} entries`);
    else if (entry.size > limit) fault ??= tooLarge(`${name} is over ${limit / MIB} MiB`);
    else if (scanned.digests.has(name)) fault ??= new CheckFailure(`${name} is in the archive twice.`);
    else if (entry.type === 'File') return hash(entry, name, scanned);
    else if (entry.type !== 'Directory') fault ??= new CheckFailure(`${name} was added, and is not a plain file.`);
    entry.resume();
  };
  const parser = new Parser({ strict: true, brotli: false, zstd: false, onReadEntry: onEntry });
  parser.on('ignoredEntry', onEntry).on('error', (error: Error) => (fault ??= error));
  parser.on('meta', (text: string) => countParsed(Buffer.byteLength(text)));

  try {
    await pipeline(createReadStream(file), createGunzip(), async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) {
        // The parser would unpack a second layer of gzip by itself, uncounted.
        if (unpacked === 0 && chunk[0] === 0x1f) throw new Error('it is compressed twice');
        const last = chunk.findLastIndex((byte) => byte !== 0);
        if (last !== -1) filled = unpacked + last + 1;
        if ((unpacked += chunk.length) > limits.unpacked)
          fault ??= tooLarge(`it unpacks to over ${limits.unpacked / MIB} MiB`);
        else parser.write(chunk);
        if (fault) throw fault;
      }
    });
    parser.end();
    if (filled > parsed) fault ??= new CheckFailure('Something was added after the end of the archive.');
  } catch (error) {
    fault ??= error as Error;
  }
  if (fault === undefined) return scanned;
  if (fault instanceof CannotRun || fault instanceof CheckFailure) throw fault;
  throw new CheckFailure(`${file} is damaged, or is no .tar.gz: ${messageOf(fault)}.`);
}

function hash(entry: ReadEntry, name: string, { digests, seals }: Scanned): void {
  const [digest, kept] = [createHash('sha256'), [] as Buffer[]];
  entry.on('end', () => {
    digests.set(name, digest.digest('hex'));
    if (SEALS.includes(name)) seals.set(name, Buffer.concat(kept));
  });
  entry.on('data', (chunk) => {
    digest.update(chunk);
    if (SEALS.includes(name)) kept.push(chunk);
  });
}
