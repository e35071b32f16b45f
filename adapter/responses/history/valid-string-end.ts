const [SPACE, QUOTE, BACKSLASH, LETTER_U] = [0x20, 0x22, 0x5c, 0x75];

const escapes = new Set(Buffer.from('"\\/bfnrt'));
const isEscape = Uint8Array.from({ length: 256 }, (_, byte) => Number(escapes.has(byte)));

/** The position after the JSON string that opens at `start`. Undefined if `JSON.parse` would refuse that string. */
export function validStringEnd(json: Buffer, words: DataView, start: number): number | undefined {
  const { length } = json;
  for (let at = start + 1; at < length; at++) {
    while (at + 4 < length && isPlain(words.getInt32(at, true))) at += 4;
    let byte = json[at] as number;
    while (byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH && at + 1 < length) byte = json[++at] as number;
    if (byte === QUOTE) return at + 1;
    if (byte !== BACKSLASH) return undefined;

    const escaped = json[++at] ?? 0;
    if (isEscape[escaped]) continue;
    if (escaped !== LETTER_U || !/^[\da-f]{4}$/i.test(json.toString('latin1', at + 1, at + 5))) return undefined;
  }
  return undefined;
}

/**
 * Whether four bytes hold no control character, quote or backslash. A byte that is less than what is taken from it
 * gains its top bit, and XOR makes zero of the byte that is looked for.
 */
function isPlain(word: number): boolean {
  const borrowed = (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
  return (borrowed & ~word & 0x80808080) === 0;
}
