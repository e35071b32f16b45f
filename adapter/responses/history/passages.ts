import { randomBytes } from 'node:crypto';
import { validStringEnd } from './valid-string-end.js';

/** Stands in a string for the rest of it. No request can hold this by chance, and it is never sent anywhere. */
const marker = randomBytes(12).toString('hex');

/** Its backslash is doubled each time that it is written as JSON, which tells how often the passage must be escaped. */
const reference = new RegExp(String.raw`${marker}(\d+\\+);`);

/** The keys of a text, a freeform call's input, a tool's output and an image. */
const carried = /[^\\]"(text|input|output|image_url)": ?$/;

/** What the gateway does read of one: the type of an image, and that a text is not blank. U+FFFD is a cut character. */
const imageHead = /^"data:[^",\\]*,/;
const textHead = /^"(?:\\[nrt]|\s)*(?:\\["\\]|[^\s"\\\uFFFD])/u;

const QUOTE = 0x22;
const minBytes = 256;

/**
 * The long texts and images of a request, which are nearly all of a history. The gateway only moves them, so they stay
 * bytes: decoding, parsing and encoding them again would take most of its time.
 */
export class Passages {
  /** The request with a short reference in the place of each passage. */
  readonly outline: Buffer;
  /** How much of what was taken out is text, not images. */
  readonly textBytes: number = 0;
  readonly #passages: Buffer[] = [];

  constructor(body: Buffer) {
    const outline: Buffer[] = [];
    const words = new DataView(body.buffer, body.byteOffset, body.length);
    let copied = 0;
    for (let start = body.indexOf(QUOTE), end; start >= 0; start = body.indexOf(QUOTE, end)) {
      end = validStringEnd(body, words, start);
      // The fault stays in the outline, which is then refused.
      if (end === undefined) break;
      if (end - start < minBytes) continue;
      const key = carried.exec(body.toString('latin1', Math.max(0, start - 16), start))?.[1];
      const head = key && (key === 'image_url' ? imageHead : textHead).exec(body.toString('utf8', start, start + 64));
      if (!head) continue;

      const kept = Buffer.byteLength(head[0]);
      const index = this.#passages.push(body.subarray(start + kept, end - 1)) - 1;
      outline.push(body.subarray(copied, start + kept), Buffer.from(String.raw`${marker}${index}\\;`));
      copied = end - 1;
      if (key !== 'image_url') this.textBytes += end - start;
    }
    this.outline = Buffer.concat([...outline, body.subarray(copied)]);
  }

  /** The bytes of any JSON that was made from the outline, with the passages back in it. */
  restore(json: string): Buffer {
    const pieces = json.split(reference).map((piece, index) => (index % 2 === 1 ? this.#passage(piece) : piece));
    const bytes = Buffer.allocUnsafe(pieces.reduce((size, piece) => size + Buffer.byteLength(piece), 0));
    let at = 0;
    for (const piece of pieces) at += typeof piece === 'string' ? bytes.write(piece, at) : piece.copy(bytes, at);
    return bytes;
  }

  /** A value that was made from the outline, with its texts whole. This is slow, and only for when something is wrong. */
  whole<Value>(value: Value): Value {
    return JSON.parse(this.restore(JSON.stringify(value)).toString()) as Value;
  }

  /** No less than the bytes of all text in the request. */
  get size(): number {
    return this.outline.length + this.textBytes;
  }

  #passage(found: string): Buffer | string {
    let passage: Buffer | string = this.#passages[Number.parseInt(found)] ?? '';
    for (let backslashes = found.length - found.indexOf('\\'); backslashes > 2; backslashes /= 2) {
      passage = JSON.stringify(passage.toString()).slice(1, -1);
    }
    return passage;
  }
}
