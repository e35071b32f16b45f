import type { IncomingMessage } from 'node:http';
import { HttpError } from './http-error.js';

/** Codex sends the whole history each time, images included. */
export const maxBodyBytes = 128 * 2 ** 20;

const IMAGE = Buffer.from('"image_url":"data:');

/**
 * The request's body, decompressed. One that is too large is refused as soon as that is known, unless it `canCompact`:
 * then it is read without the data of its images, so that the chat can be summarised.
 */
export async function readBody(
  request: IncomingMessage,
  canCompact: boolean,
): Promise<{ body: Buffer; lacksImages: boolean }> {
  const encoding = request.headers['content-encoding'] ?? 'identity';
  if (encoding !== 'identity' && encoding !== 'zstd') {
    throw new HttpError(415, 'unsupported_encoding', `Cannot read a "${encoding}" body. Send it plain or as zstd.`);
  }
  const lacksImages = Number(request.headers['content-length']) > maxBodyBytes;
  if (lacksImages && !(canCompact && encoding === 'identity')) throw tooLarge();

  const body = new BoundedBody();
  const chunks = request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>;
  for await (const chunk of lacksImages ? withoutImageData(chunks) : chunks) body.add(chunk);
  return { body: encoding === 'zstd' ? await decompress(body.bytes()) : body.bytes(), lacksImages };
}

/** Inside a JSON string a quote is escaped, so only a real image begins like this. Its data holds no quote. */
async function* withoutImageData(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  let isInImage = false;
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    for (let at; (at = rest.indexOf(isInImage ? '"' : IMAGE)) >= 0; isInImage = !isInImage) {
      const end = isInImage ? at : at + IMAGE.length;
      if (!isInImage) yield Buffer.from(rest.subarray(0, end));
      rest = rest.subarray(end);
    }
    // The next chunk may complete the start of an image.
    const settled = isInImage ? rest.length : Math.max(0, rest.length - IMAGE.length);
    if (!isInImage) yield rest.subarray(0, settled);
    rest = rest.subarray(settled);
  }
  yield rest;
}

async function decompress(compressed: Buffer): Promise<Buffer> {
  const { Decompress } = await import('fzstd');
  const body = new BoundedBody();
  try {
    new Decompress((chunk) => body.add(chunk)).push(compressed, true);
  } catch (error) {
    if (error instanceof HttpError) throw error;
    throw new HttpError(400, 'invalid_body', `The body is not valid zstd: ${(error as Error).message}.`);
  }
  return body.bytes();
}

class BoundedBody {
  readonly #chunks: Uint8Array[] = [];
  #size = 0;

  add(chunk: Uint8Array): void {
    this.#size += chunk.length;
    if (this.#size > maxBodyBytes) throw tooLarge();
    this.#chunks.push(chunk);
  }

  bytes(): Buffer {
    return Buffer.concat(this.#chunks, this.#size);
  }
}

function tooLarge(): HttpError {
  return new HttpError(
    413,
    'request_too_large',
    `The request is larger than ${maxBodyBytes / 2 ** 20} MiB. Compact the chat or start a new one.`,
  );
}
