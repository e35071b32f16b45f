import type { Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import * as ws from 'ws';
import { LineSplitter } from '../../../base/lines.js';
import { MAX_LINE_LENGTH } from '../../../protocol/trace-format.js';

/** Finds the messages in bytes that pass by, and leaves the bytes alone. */
type Tap = (chunk: Buffer) => void;

type OnMessages = (texts: string[]) => void;

/** One message to a line. Of a line over the limit only the end is kept, which is no message. */
export function lineTap(onMessages: OnMessages): Tap {
  const decoder = new StringDecoder();
  const splitter = new LineSplitter();
  return (chunk) => {
    const lines = splitter.add(decoder.write(chunk));
    if (splitter.rest.length > MAX_LINE_LENGTH) splitter.rest = '';
    onMessages(lines);
  };
}

const MAX_HANDSHAKE_BYTES = 64 * 1024;

/** The package exports its frame parser, and its types do not. */
const { Receiver } = ws as unknown as {
  Receiver: new (options: { isServer: boolean; maxPayload: number }) => Writable;
};

/** One direction of a WebSocket connection, from its HTTP handshake on. */
export function webSocketTap(onMessages: OnMessages, fromClient: boolean): Tap {
  const messages: string[] = [];
  const receiver = new Receiver({ isServer: fromClient, maxPayload: MAX_LINE_LENGTH })
    .on('message', (data: Buffer, isBinary: boolean) => isBinary || messages.push(data.toString()))
    // Judging the frames is for the two ends.
    .on('error', () => undefined);
  let handshake: Buffer | undefined = Buffer.alloc(0);

  return (chunk) => {
    // A copy, since the parser unmasks in place.
    let bytes = Buffer.concat(handshake ? [handshake, chunk] : [chunk]);
    if (handshake) {
      const end = bytes.indexOf('\r\n\r\n');
      handshake = end === -1 ? bytes.subarray(-MAX_HANDSHAKE_BYTES) : undefined;
      if (handshake) return;
      bytes = bytes.subarray(end + 4);
    }
    if (receiver.writable) receiver.write(bytes);
    onMessages(messages.splice(0));
  };
}
