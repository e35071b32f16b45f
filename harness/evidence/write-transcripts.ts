import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../base/digests.js';
import { partingPoint } from '../base/text.js';
import type { Difference } from '../compare/differences.js';
import type { CaseResult } from '../runner/run-case.js';
import type { TranscriptFile } from './formats/transcript-schema.js';
import { shareableText } from './shareable.js';

/** The engine's own prompt is repeated in every request. Whole strings are compared; only the file is abridged. */
const LONGEST_KEPT = 600;
const LONGEST_MESSAGE = 8000;

/** Writes a case's transcripts, if it ran, and gives their path relative to `out`. */
export async function writeTranscripts(out: string, scenario: string, result: CaseResult): Promise<string | undefined> {
  const { name, failure, differences, stale } = result;
  const sides = Object.entries(result.sides).map(
    ([side, { transcript, timeline }]) => [side, { transcript, timeline }] as const,
  );
  if (sides.length === 0) return undefined;

  const content: TranscriptFile = {
    transcriptVersion: 1,
    case: name,
    failure: failure && { ...failure, message: shareableText(failure.message) },
    differences: differences.map(fromPartingPoint),
    stale,
    sides: Object.fromEntries(sides),
  };
  const slug = name.toLowerCase().replace(/\W+/g, '-').slice(0, 60);
  const file = `transcripts/${scenario}/${slug}-${sha256(name).slice(0, 6)}.json`;
  await mkdir(path.dirname(path.join(out, file)), { recursive: true });
  await writeFile(path.join(out, file), JSON.stringify(content, abridge));
  return file;
}

/** Two long strings that differ late would look alike once abridged, so their shared start goes first. */
function fromPartingPoint<Found extends Difference>(difference: Found): Found {
  const { direct, adapter } = difference;
  if (typeof direct !== 'string' || typeof adapter !== 'string') return difference;
  const from = partingPoint(direct, adapter) - LONGEST_KEPT / 6;
  if (from <= 0 || Math.max(direct.length, adapter.length) <= LONGEST_KEPT) return difference;
  return { ...difference, direct: `…${direct.slice(from)}`, adapter: `…${adapter.slice(from)}` };
}

function abridge(key: string, value: unknown): unknown {
  const longest = key === 'message' ? LONGEST_MESSAGE : LONGEST_KEPT;
  if (typeof value !== 'string' || value.length <= longest) return value;
  return `${value.slice(0, longest / 2)}… <${value.length} characters, ${sha256(value).slice(0, 8)}>`;
}
