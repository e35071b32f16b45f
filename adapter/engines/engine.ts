import { BoundedMap } from '../base/bounded-map.js';
import { forgiving } from '../base/errors.js';
import { type FrameChannel, NEWLINE } from '../wire/frame-channel.js';
import { type ClientRequest, type OnReply, Reply, type RequestMethod, type RequestParams } from '../wire/messages.js';
import { Peer } from '../wire/peer.js';
import { type Header, type IdText, isDelta, readHeader } from '../wire/read-header.js';
import { refusal } from '../wire/rpc-error.js';
import { errorFrame, ownId, requestFrame } from '../wire/write-frame.js';

const MAX_FRAME_BYTES = 256 * 2 ** 20;
const MAX_UNANSWERED = 65_536;
const FLOOD_READS = 16;
const FULL_READ_BYTES = 32 * 1024;
const NAP_MS = 1;

export interface EngineListener {
  /** A run of streamed fragments. */
  deltas: (frames: Buffer, engine: Engine) => void;
  /** Any other frame that nobody was waiting for. */
  frame: (frame: Buffer, header: Header, engine: Engine) => void;
  closed: (reason: string, engine: Engine) => void;
}

let engines = 0;

/**
 * One session's connection to an engine. Every request is answered: by the engine, or with an error if it goes.
 * A callback that throws costs neither the frames behind its own nor the process.
 */
export class Engine extends Peer {
  readonly number = ++engines;
  /** A client may use one id twice, and the engine answers both. */
  readonly #waiting = new BoundedMap<IdText, OnReply[]>(MAX_UNANSWERED);
  readonly #brake = new FloodBrake();
  #calls = 0;
  #closeReason: string | undefined;

  constructor(
    channel: FrameChannel,
    private readonly listener: EngineListener,
    private readonly client: Peer,
  ) {
    super(channel);
    channel.open({
      maxFrameBytes: () => MAX_FRAME_BYTES,
      frames: (frames) => this.#receive(frames),
      oversized: (head, tail) => this.#refuseOversized(readHeader(head, tail)),
      drained: () => this.drained(),
      closed: (reason) => this.#close(reason),
    });
  }

  get isOpen(): boolean {
    return this.#closeReason === undefined;
  }

  get isBusy(): boolean {
    return this.#waiting.size > 0;
  }

  isAnswering(id: IdText): boolean {
    return this.#waiting.has(id);
  }

  /** Sends a request. */
  send(id: IdText, frame: Buffer, onReply: OnReply): void {
    this.#waiting.set(id, [...(this.#waiting.get(id) ?? []), onReply]);
    if (this.isOpen) this.write(frame, this.client);
    else this.#failAll();
  }

  /** Sends a client's request and gives the reply, which the caller still has to pass on. */
  exchange<Result>(request: ClientRequest<unknown>): Promise<Reply<Result>> {
    const reply = new Promise<Reply>((resolve) => this.send(request.id, request.bytes, resolve));
    request.release();
    return reply as Promise<Reply<Result>>;
  }

  /** Sends a request of our own. */
  ask<Result = unknown, M extends RequestMethod = RequestMethod>(
    method: M,
    params: RequestParams<M>,
    onReply?: OnReply<Result>,
  ): Promise<Reply<Result>> {
    const id = ownId(0, String(++this.#calls));
    return new Promise((resolve) => {
      this.send(id, requestFrame(id, method, params), (reply) => {
        forgiving(method, () => onReply?.(reply as Reply<Result>));
        resolve(reply as Reply<Result>);
      });
    });
  }

  /** `ask`, for the result. The engine's error is thrown. */
  async call<Result = unknown, M extends RequestMethod = RequestMethod>(
    method: M,
    params: RequestParams<M>,
  ): Promise<Result> {
    return (await this.ask<Result, M>(method, params)).result();
  }

  #receive(frames: Buffer): void {
    let run = 0;
    for (let start = 0, end; start < frames.length; start = end) {
      end = frames.indexOf(NEWLINE, start) + 1 || frames.length;
      if (isDelta(frames, start, end)) continue;
      if (run < start) this.#passDeltas(frames.subarray(run, start));
      run = end;
      this.#receiveOne(frames.subarray(start, end));
    }
    if (run < frames.length) this.#passDeltas(run === 0 ? frames : frames.subarray(run));
    if (run === 0) this.#brake.afterDeltas(frames.length);
  }

  #passDeltas(frames: Buffer): void {
    forgiving('a stream', () => this.listener.deltas(frames, this));
  }

  #receiveOne(frame: Buffer): void {
    const header = readHeader(frame);
    if (header.kind === 'reply' && this.#waiting.has(header.id)) this.#settle(header.id, new Reply(frame, header.ok));
    else forgiving('a message', () => this.listener.frame(frame, header, this));
  }

  #settle(id: IdText, reply: Reply): void {
    const waiters = this.#waiting.get(id);
    const first = waiters?.shift();
    if (waiters?.length === 0) this.#waiting.delete(id);
    forgiving('a reply', () => first?.(reply));
  }

  #refuseOversized(header: Header): void {
    const error = refusal('frameTooLarge', 'The engine sent a message over 256 MiB. Ask for less at a time.');
    if (header.kind === 'reply') this.#settle(header.id, new Reply(errorFrame(header.id, error), false));
    else if (header.kind === 'request') this.write(errorFrame(header.id, error));
    else console.error(`gateway: ${error.message}`);
  }

  #close(reason: string): void {
    this.#closeReason = reason;
    this.drained();
    forgiving("an engine's end", () => this.listener.closed(reason, this));
    this.#failAll();
  }

  #failAll(): void {
    const error = refusal('engineStopped', `The Codex engine ${this.#closeReason}.`);
    for (const id of [...this.#waiting.keys()]) {
      while (this.#waiting.has(id)) this.#settle(id, new Reply(errorFrame(id, error), false));
    }
  }
}

const nobodyWakes = new Int32Array(new SharedArrayBuffer(4));

/**
 * An engine writes each delta by itself, and waking up for each is nearly all that relaying costs. Once they come faster
 * than any model writes, a millisecond's nap lets one read take many. A paused stream would go on reading, so it blocks.
 */
class FloodBrake {
  #reads = 0;
  #lastAt = 0;

  /** Call after passing on a read that held nothing but deltas. */
  afterDeltas(bytes: number): void {
    this.#reads = performance.now() - this.#lastAt > NAP_MS ? 1 : this.#reads + 1;
    if (this.#reads > FLOOD_READS && bytes < FULL_READ_BYTES) Atomics.wait(nobodyWakes, 0, 0, NAP_MS);
    this.#lastAt = performance.now();
  }
}
