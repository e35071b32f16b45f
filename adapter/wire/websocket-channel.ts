import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { eachFrame, type FrameChannel, FrameSplitter, NEWLINE } from './frame-channel.js';

/** The engine closes a connection on a larger WebSocket frame, but takes a larger message in parts. */
export const MAX_FRAGMENT_BYTES = 16 * 2 ** 20;

/** A message must be held whole before it can be refused. Past this size the connection is closed instead. */
export const WEBSOCKET_OPTIONS = { maxPayload: 256 * 2 ** 20, perMessageDeflate: false };

const LINE_END = Buffer.of(NEWLINE);
const SPACE = 0x20;

/**
 * One text message for each frame, as the engine has it. `socket` is the stream under `webSocket`.
 * `whyLost` may know why the other end went without a goodbye.
 */
export function websocketChannel(
  webSocket: WebSocket,
  socket: Duplex,
  whyLost?: () => Promise<string | undefined>,
): FrameChannel {
  // 'close' follows every error.
  webSocket.on('error', () => {}).pause();
  const closed = new Promise((resolve) => webSocket.on('close', resolve));
  let isLeaving = false;

  return {
    open(receiver) {
      const splitter = new FrameSplitter(receiver);
      let batch: Buffer[] = [];
      const flush = (): void => {
        const frames = Buffer.concat(batch);
        batch = [];
        splitter.push(frames);
      };
      webSocket.on('message', (message: Buffer, isBinary) => {
        if (isBinary) return;
        // The messages of one read go on together, which saves a write for each delta.
        if (batch.length === 0) queueMicrotask(flush);
        batch.push(onOneLine(message), LINE_END);
      });
      socket.on('drain', receiver.drained);
      void closed.then(async () => {
        receiver.drained();
        receiver.closed((isLeaving ? undefined : await whyLost?.()) ?? 'closed the connection');
      });
      webSocket.resume();
    },
    send(frames) {
      if (webSocket.readyState !== webSocket.OPEN) return true;
      socket.cork();
      for (const frame of eachFrame(frames)) sendMessage(webSocket, frame.subarray(0, -1));
      socket.uncork();
      return !socket.writableNeedDrain;
    },
    pause: () => webSocket.pause(),
    resume: () => webSocket.resume(),
    close() {
      isLeaving = true;
      // The peer's answer to the close has to be read.
      webSocket.resume();
      webSocket.close();
    },
  };
}

function sendMessage(webSocket: WebSocket, message: Buffer): void {
  for (let start = 0; start < message.length; start += MAX_FRAGMENT_BYTES) {
    const end = start + MAX_FRAGMENT_BYTES;
    webSocket.send(message.subarray(start, end), { binary: false, fin: end >= message.length });
  }
}

/** A message may be JSON laid out over lines, where a line break is only white space. */
function onOneLine(message: Buffer): Buffer {
  for (let at = message.indexOf(NEWLINE); at !== -1; at = message.indexOf(NEWLINE, at)) message[at] = SPACE;
  return message;
}
