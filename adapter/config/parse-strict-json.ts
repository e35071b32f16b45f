import { errorMessage } from '../base/errors.js';

/** Parses JSON that a person wrote. An error gives the line and column, and quotes no text, which may be a key. */
export function parseStrictJson(bytes: Uint8Array): unknown {
  const text = decode(bytes);
  if (text.trim() === '') throw new Error('It is empty. The smallest config is {"providers": []}.');

  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    const offset = faultOffset(text, errorMessage(cause));
    throw new Error(`${position(text, offset)}: ${describeFault(text, offset)}`, { cause });
  }
  refuseRepeatedKeys(text);
  return value;
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error('It is not UTF-8 text. Save it as UTF-8.', { cause });
  }
}

function faultOffset(text: string, message: string): number {
  const stated = /at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(message);
  if (stated) return Number(stated[1]);
  // V8 gives no position for an unexpected token. It is the last character of the shortest start that has one.
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (hasUnexpectedToken(text.slice(0, middle))) bad = middle;
    else good = middle;
  }
  return good;
}

function hasUnexpectedToken(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return errorMessage(error).startsWith('Unexpected token');
  }
}

function describeFault(text: string, offset: number): string {
  const [found] = text.slice(offset, offset + 2);
  const before = text.slice(0, offset).trimEnd().at(-1);
  if (found === undefined) return 'The file ends too soon. Close every bracket and quote.';
  if (text[offset - 1] === '\\') return 'Write a backslash as \\\\ in JSON.';
  if ('/#'.includes(found)) return 'JSON has no comments. Remove this one.';
  if (']}'.includes(found) && before === ',') return `Remove the comma before this ${found}.`;
  if (`'“”‘’`.includes(found)) return `Use a straight double quote (") in place of ${found}.`;
  if ('\r\n'.includes(found)) return 'Close the quote on this line. Write a line break inside text as \\n.';
  const shown = /[\s\p{C}]/u.test(found)
    ? `U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`
    : found;
  return `JSON does not allow ${shown} here. Check the commas, colons and quotes before it.`;
}

// `JSON.parse` keeps the last of two equal keys, so a pasted model would silently replace another.
function refuseRepeatedKeys(text: string): void {
  const open: Set<string>[] = [];
  for (const { 0: token, 1: quoted, 2: colon, index } of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    else if (quoted && colon) {
      const key = JSON.parse(quoted) as string;
      if (open.at(-1)?.has(key))
        throw new Error(`${position(text, index)}: ${quoted} is given twice. Remove or rename one.`);
      open.at(-1)?.add(key);
    }
  }
}

function position(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `Line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
