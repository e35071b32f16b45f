import { z } from 'zod';
import { sha256 } from '../../base/digests.js';
import { jsonText } from '../../base/files.js';
import { digest } from '../../evidence/formats/receipt-schema.js';

export const MANIFEST_FILE = 'manifest.json';
export const STATEMENT_FILE = 'statement.json';
export const ENVELOPE_FILE = 'statement.dsse.json';

/** The files that vouch for the others. */
export const SEALS = [MANIFEST_FILE, STATEMENT_FILE, ENVELOPE_FILE];

/** SHA-256 by path in the archive. */
export type Digests = Map<string, string>;

export const manifestSchema = z.object({ archiveVersion: z.literal(1), files: z.record(z.string(), digest) });

/** The manifest of these files. It has one spelling, so that a change to it shows too. */
export const manifestText = (digests: Digests): string =>
  jsonText({ archiveVersion: 1, files: Object.fromEntries(sorted(digests, [MANIFEST_FILE])) });

/** One digest for all the evidence: that of what `sha256sum` prints for its files, sorted by path. */
export const evidenceDigest = (digests: Digests): string =>
  sha256(
    sorted(digests, SEALS)
      .map(([name, hash]) => `${hash}  ${name}\n`)
      .join(''),
  );

const sorted = (digests: Digests, without: string[]): [string, string][] =>
  [...digests].filter(([name]) => !without.includes(name)).sort(([a], [b]) => (a < b ? -1 : 1));
