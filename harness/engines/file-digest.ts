import { createReadStream } from 'node:fs';
import { mkdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { sha256, sha256OfStream } from '../base/digests.js';
import { cachePath } from '../base/paths.js';

/** The SHA-256 of a large file. Hashing an engine takes a second, so it is kept until the file's identity changes. */
export async function fileDigest(file: string): Promise<string> {
  const { dev, ino, size, mtimeNs, ctimeNs } = await stat(file, { bigint: true });
  const entry = cachePath('digests', sha256([file, dev, ino, size, mtimeNs, ctimeNs].join('\0')));
  const known = await readFile(entry, 'utf8').catch(() => undefined);
  if (known !== undefined) return known;

  const digest = await sha256OfStream(createReadStream(file, { highWaterMark: 2 ** 20 }));
  // A cache that cannot be written only costs time.
  await mkdir(path.dirname(entry), { recursive: true })
    .then(() => writeFileAtomic(entry, digest))
    .catch(() => undefined);
  return digest;
}
