import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { execa } from 'execa';
import { WebSocket } from 'ws';
import type { Watch } from '../base/watch.js';
import type { Launch } from './dial-process.js';
import type { Dial, Exit } from './link.js';

/** The engine takes a larger message only in parts. */
const MAX_FRAGMENT_BYTES = 16 * 2 ** 20;

/** Connects to a Unix listener, as `codex --remote` does. */
export const dialSocket = (socket: string, watch: Watch): Dial => dialWebSocket(() => connect(socket), watch);

/** Connects through `app-server proxy`, which relays bytes, as the desktop app does over SSH. */
export function dialProxy({ command: [file = '', ...args], env, cwd }: Launch, watch: Watch): Dial {
  const start = (): Duplex =>
    execa(file, args, { env, cwd, extendEnv: false, buffer: false, stderr: 'ignore', reject: false }).duplex();
  return dialWebSocket(start, watch);
}

/** Each write is one text message. Closing with a signal drops the connection, as the death of a client does. */
function dialWebSocket(open: () => Duplex, watch: Watch): Dial {
  return (onLine) => {
    const webSocket = new WebSocket('ws://localhost/rpc', { createConnection: open as () => Socket, maxPayload: 0 });
    const opened = new Promise((resolve) => webSocket.on('open', resolve));
    let expected = false;
    let trouble = '';
    webSocket.on('message', (message: Buffer) => onLine(message.toString()));
    webSocket.on('error', ({ message }) => (trouble = ` (${message})`));
    const closed = new Promise<Exit>((resolve) => {
      webSocket.on('close', () => {
        if (!expected) watch.fail(`The listener closed the connection unasked${trouble}.`);
        resolve({ exitCode: undefined, signal: undefined });
      });
    });

    const exited = (): Promise<Exit> => {
      expected = true;
      return watch.until(closed, 'the connection to close');
    };
    return {
      write: (data) => void opened.then(() => send(webSocket, Buffer.from(data))),
      close: (signal) => {
        void opened.then(() => (signal ? webSocket.terminate() : webSocket.close()));
        return exited();
      },
      exited,
      stderr: () => '',
    };
  };
}

function send(webSocket: WebSocket, message: Buffer): void {
  for (let start = 0; start < message.length; start += MAX_FRAGMENT_BYTES) {
    const end = start + MAX_FRAGMENT_BYTES;
    webSocket.send(message.subarray(start, end), { binary: false, fin: end >= message.length });
  }
}
