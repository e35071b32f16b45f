import type { Readable, Writable } from 'node:stream';
import { lineTap, webSocketTap } from './taps.js';
import type { TraceWriter } from './trace-writer.js';

interface End {
  input: Readable;
  output: Writable;
}

interface Options {
  writer: TraceWriter;
  webSocket: boolean;
  link?: number;
}

/** Passes bytes both ways as they came. Each is recorded first, so the trace holds all that either end has seen. */
export function relay(ends: Record<'client' | 'engine', End>, { writer, webSocket, link }: Options): void {
  for (const [from, to] of [
    ['client', 'engine'],
    ['engine', 'client'],
  ] as const) {
    const { input } = ends[from];
    const { output } = ends[to];
    const record = (texts: string[]): void => writer.messages(from, texts, link);
    input.on('data', webSocket ? webSocketTap(record, from === 'client') : lineTap(record)).pipe(output);
    // When one end goes, the other finds its pipe closed, as it would without a relay.
    input.on('error', () => output.end());
    output.on('error', () => input.destroy());
  }
  gatherBursts(ends.engine.input, ends.client.input);
}

const SMALL_CHUNK_BYTES = 32 * 1024;
const BURST_LENGTH = 32;
const PAUSE_MS = 3;

const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

/**
 * An engine writes each delta by itself, and passing each on costs more than recording it. In a long run of small
 * chunks this stops for a moment, so that the next read takes many. Pausing the stream would not: Node reads on.
 */
function gatherBursts(fromEngine: Readable, fromClient: Readable): void {
  let [last, streak] = [0, 0];
  // Quick requests and replies are no burst.
  fromClient.on('data', () => (streak = 0));
  fromEngine.on('data', ({ length }: Buffer) => {
    streak = performance.now() - last < PAUSE_MS ? streak + 1 : 0;
    if (streak > BURST_LENGTH && length < SMALL_CHUNK_BYTES) Atomics.wait(NEVER_SET, 0, 0, PAUSE_MS);
    last = performance.now();
  });
}
