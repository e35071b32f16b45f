import type { Readable, Writable } from 'node:stream';

export const NEWLINE = 0x0a;
const KEPT_END_BYTES = 4096;

/** A two-way connection to a client or an engine. On it, a frame is one line of JSON, newline included. */
export interface FrameChannel {
  /** Starts delivery. Called once. */
  open: (receiver: FrameReceiver) => void;
  /** Takes one or more whole frames. False asks the caller to hold back until `drained`. */
  send: (frames: Buffer) => boolean;
  pause: () => void;
  resume: () => void;
  /** Ends the connection, and with it an engine that nobody else uses. */
  close: () => void;
}

export interface FrameReceiver {
  /** Asked often, since the config can change it. */
  maxFrameBytes: () => number;
  /** One or more whole frames. */
  frames: (frames: Buffer) => void;
  /** A frame over the bound was dropped, except for its two ends. */
  oversized: (head: Buffer, tail: Buffer) => void;
  drained: () => void;
  /** The last call. `reason` completes a sentence about the peer, such as "exited with code 2". */
  closed: (reason: string) => void;
}

type Receiver = Pick<FrameReceiver, 'maxFrameBytes' | 'frames' | 'oversized'>;

export function* eachFrame(frames: Buffer): Generator<Buffer> {
  for (let start = 0, end; start < frames.length; start = end) {
    end = frames.indexOf(NEWLINE, start) + 1 || frames.length;
    yield frames.subarray(start, end);
  }
}

/** Cuts a byte stream at its newlines, handing on as many whole frames at a time as have come. */
export class FrameSplitter {
  readonly #receiver: Receiver;
  #parts: Buffer[] = [];
  #size = 0;
  /** Set while the rest of an oversized frame is being skipped. */
  #head: Buffer | undefined;

  constructor(receiver: Receiver) {
    this.#receiver = receiver;
  }

  push(chunk: Buffer): void {
    const limit = this.#receiver.maxFrameBytes();
    if (this.#head || this.#size + chunk.length > limit) {
      for (const piece of eachFrame(chunk)) this.#pushNearLimit(piece, limit);
      return;
    }
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) this.#receiver.frames(this.#take(chunk.subarray(0, end)));
    if (end < chunk.length) this.#keep(chunk.subarray(end));
  }

  /** Delivers a last frame that lacks its newline, as the engine does. */
  end(): void {
    if (this.#size > 0) this.push(Buffer.of(NEWLINE));
  }

  #pushNearLimit(piece: Buffer, limit: number): void {
    const complete = piece.at(-1) === NEWLINE;
    if (!this.#head && this.#size + piece.length - Number(complete) <= limit) {
      if (complete) this.#receiver.frames(this.#take(piece));
      else this.#keep(piece);
      return;
    }
    const bytes = this.#take(piece);
    const head = this.#head ?? Buffer.from(bytes.subarray(0, KEPT_END_BYTES));
    const tail = Buffer.from(bytes.subarray(-KEPT_END_BYTES));
    this.#head = complete ? undefined : head;
    if (complete) this.#receiver.oversized(head, tail);
    else this.#keep(tail);
  }

  #keep(part: Buffer): void {
    this.#parts.push(part);
    this.#size += part.length;
  }

  #take(last: Buffer): Buffer {
    if (this.#size === 0) return last;
    const bytes = Buffer.concat([...this.#parts, last]);
    this.#parts = [];
    this.#size = 0;
    return bytes;
  }
}

/** JSON Lines over a pair of streams, such as this process's stdin and stdout. */
export function streamChannel(input: Readable, output: Writable): FrameChannel {
  return {
    open(receiver) {
      const splitter = new FrameSplitter(receiver);
      let closed = false;
      const close = (): void => {
        if (closed) return;
        closed = true;
        splitter.end();
        receiver.closed('closed the connection');
      };
      input.on('data', (chunk: Buffer) => splitter.push(chunk));
      input.on('end', close).on('error', close);
      // Nothing more can be written after an error, so whoever waits to write must not wait for ever.
      output.on('drain', receiver.drained).on('error', receiver.drained).on('error', close);
    },
    send: (frames) => !output.writable || output.write(frames),
    pause: () => input.pause(),
    resume: () => input.resume(),
    close: () => input.destroy(),
  };
}
