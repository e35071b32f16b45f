import { tryParse } from '../base/json.js';

// Finds values in JSON bytes without parsing the rest. JSON.parse would round a 64-bit number, and would build a
// 20 MiB history to read one id.

const [SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [0x20, 0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

export interface Member {
  key: string;
  keyStart: number;
  valueStart: number;
}

/** The value at `path`, or undefined where there is none. */
export function readValue(json: Buffer, path: readonly string[]): unknown {
  const start = findValue(json, path);
  return start === undefined ? undefined : parseJson(json, start, valueEnd(json, start));
}

export function findValue(json: Buffer, path: readonly string[]): number | undefined {
  let start: number | undefined = skipSpace(json, 0);
  for (const key of path) {
    start = findMember(json, start, key);
    if (start === undefined) break;
  }
  return start;
}

/** The members of the object at `start`. A value is scanned only when the next member is asked for. */
export function* members(json: Buffer, start = 0): Generator<Member> {
  let at = skipSpace(json, start);
  if (json[at] !== OPEN_OBJECT) return;
  do {
    const keyStart = skipSpace(json, at + 1);
    if (json[keyStart] !== QUOTE) return;
    const keyEnd = stringEnd(json, keyStart);
    const colon = skipSpace(json, keyEnd);
    if (json[colon] !== COLON) return;
    const valueStart = skipSpace(json, colon + 1);
    yield { key: String(parseJson(json, keyStart, keyEnd)), keyStart, valueStart };
    at = skipSpace(json, valueEnd(json, valueStart));
  } while (json[at] === COMMA);
}

export function valueEnd(json: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < json.length; at++) {
    const byte = json[at] as number;
    if (byte === QUOTE) {
      at = stringEnd(json, at) - 1;
      if (depth === 0) return at + 1;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      depth++;
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      if (depth === 0) return at;
      if (--depth === 0) return at + 1;
    } else if (depth === 0 && (byte === COMMA || byte <= SPACE)) {
      return at;
    }
  }
  return json.length;
}

/** Undefined for bytes that are not JSON. */
export function parseJson(json: Buffer, start = 0, end = json.length): unknown {
  return tryParse(json.toString('utf8', start, end));
}

function findMember(json: Buffer, start: number, key: string): number | undefined {
  for (const member of members(json, start)) if (member.key === key) return member.valueStart;
  return undefined;
}

/** The position after the closing quote of the string that opens at `start`. */
function stringEnd(json: Buffer, start: number): number {
  for (let quote = json.indexOf(QUOTE, start + 1); quote !== -1; quote = json.indexOf(QUOTE, quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return json.length;
}

function skipSpace(json: Buffer, start: number): number {
  let at = start;
  while (at < json.length && (json[at] as number) <= SPACE) at++;
  return at;
}

/**
 * Sets members of the object at `path`, and keeps every other value byte for byte.
 * In `changes`, undefined removes a member and a Buffer is JSON that is written as it is.
 */
export function patchJson(json: Buffer, path: readonly string[], changes: object): Buffer {
  const start = findValue(json, path);
  if (start === undefined || json[start] !== OPEN_OBJECT) return json;

  const patched = new Map<string, Buffer>();
  for (const { key, keyStart, valueStart } of members(json, start)) {
    patched.set(key, json.subarray(keyStart, valueEnd(json, valueStart)));
  }
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined) patched.delete(key);
    else patched.set(key, Buffer.concat([toJson(key), Buffer.from(':'), toJson(value)]));
  }

  const body = [...patched.values()].flatMap((member, index) => (index === 0 ? [member] : [Buffer.from(','), member]));
  const [before, after] = [json.subarray(0, start), json.subarray(valueEnd(json, start))];
  return Buffer.concat([before, Buffer.from('{'), ...body, Buffer.from('}'), after]);
}

function toJson(value: unknown): Buffer {
  return Buffer.isBuffer(value) ? value : Buffer.from(JSON.stringify(value));
}
