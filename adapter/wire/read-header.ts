import { findValue, members, parseJson, valueEnd } from './json-spans.js';

const TRAILING_ID = /"id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")(?:\s*,\s*"\w+"\s*:\s*"[^"]*")*\s*}\s*$/;

// How the engine spells a streamed fragment.
const QUOTE = 0x22;
const HEAD = Buffer.from('{"method":"');
const METHOD_END = Buffer.from('elta","params":');
const STAMP = Buffer.from('"emittedAtMs":');
const STAMP_TO_END = '"emittedAtMs":1800000000000}\n'.length;

/** A request id as JSON text, such as `7` or `"a"`. As a number, 2^63-1 would be rounded. */
export type IdText = string;

export type Header =
  | { kind: 'request'; id: IdText; method: string }
  | { kind: 'notification'; method: string }
  | { kind: 'reply'; id: IdText; ok: boolean }
  | { kind: 'invalid' };

/** Says what kind of frame this is, reading no further than it must. Of a frame cut short, `tail` is the end. */
export function readHeader(frame: Buffer, tail?: Buffer): Header {
  let id: IdText | undefined;
  let method: unknown;
  let ok: boolean | undefined;
  for (const { key, valueStart } of members(frame)) {
    if (key === 'id') id = idAt(frame, valueStart);
    else if (key === 'method') method = parseJson(frame, valueStart, valueEnd(frame, valueStart));
    else if (key === 'result' || key === 'error') ok = key === 'result';
    if (id !== undefined && (method !== undefined || ok !== undefined)) break;
  }
  if (tail) id ??= idAt(Buffer.from(TRAILING_ID.exec(tail.toString())?.[1] ?? ''), 0);

  if (id === undefined) return typeof method === 'string' ? { kind: 'notification', method } : { kind: 'invalid' };
  if (ok !== undefined) return { kind: 'reply', id, ok };
  // The method of a frame cut short may lie in the part that was dropped.
  if (tail) method ??= '';
  return typeof method === 'string' ? { kind: 'request', id, method } : { kind: 'invalid' };
}

export function readId(frame: Buffer, path: readonly string[]): IdText | undefined {
  const start = findValue(frame, path);
  return start === undefined ? undefined : idAt(frame, start);
}

/** The id at `start`, spelled as the engine would echo it. Undefined for one that the engine would not answer. */
function idAt(frame: Buffer, start: number): IdText | undefined {
  const end = valueEnd(frame, start);
  const value = parseJson(frame, start, end);
  if (typeof value === 'string') return JSON.stringify(value);
  const text = frame.toString('latin1', start, end);
  return /^-?\d{1,19}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text) ? text : undefined;
}

/**
 * Whether the line at `start` is a streamed fragment such as `item/agentMessage/delta`, spelled as the engine spells it.
 * Nearly all traffic is, so this allocates nothing. Any other spelling takes the slower path to the same result.
 */
export function isDelta(lines: Buffer, start: number, end: number): boolean {
  if (!hasAt(lines, start, HEAD)) return false;
  let methodEnd = start + HEAD.length;
  while (methodEnd < end && lines[methodEnd] !== QUOTE) methodEnd++;
  return hasAt(lines, methodEnd - 'elta'.length, METHOD_END) && hasAt(lines, end - STAMP_TO_END, STAMP);
}

function hasAt(bytes: Buffer, offset: number, expected: Buffer): boolean {
  for (let index = 0; index < expected.length; index++) if (bytes[offset + index] !== expected[index]) return false;
  return true;
}
