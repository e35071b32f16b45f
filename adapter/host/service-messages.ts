// What an adapter and `gateway serve` say to each other: JSON Lines, on a socket that only the user can reach.
// The service starts executors and names their sockets. Chats go straight to those, and never through it.

import type { Socket } from 'node:net';
import path from 'node:path';
import type { DynamicToolSpec } from '#protocol/v2';
import { scopeName } from '../base/digest.js';
import { parseObject } from '../base/json.js';
import { codexHome } from '../engines/engine-paths.js';
import type { Catalog } from '../models/prepare-catalog.js';
import { eachFrame, FrameSplitter } from '../wire/frame-channel.js';

export const VERSION = 1;
const MAX_MESSAGE_BYTES = 2 ** 26;

/** All that makes an executor what it is. It runs as the client would have started it. */
export interface Recipe {
  catalog: Pick<Catalog, 'digest' | 'engine' | 'file'>;
  args: readonly string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
}

export interface SharedExecutor {
  socket: string;
  catalog: Recipe['catalog'];
}

/** An executor that `open` or `join` gave is kept for as long as that connection lasts. */
export type Message =
  | { type: 'open'; recipe: Recipe }
  | { type: 'join'; socket: string }
  | { type: 'list' }
  | { type: 'flush' }
  | { type: 'tools'; threadId: string; tools: readonly DynamicToolSpec[] };

export type Answer = { executors: SharedExecutor[] } | { error: string };

/** Follows the answer if the executor ends while it is in use. */
export interface Ending {
  ending: string;
}

/** A service has the providers of one config, and reads the chats of one Codex home. */
export function serviceSocket(stateDirectory: string, configFile: string): string {
  return path.join(stateDirectory, 'run', `${scopeName(configFile, codexHome())}.sock`);
}

export function send(socket: Socket, message: Message | Answer | Ending): void {
  socket.write(`${JSON.stringify({ version: VERSION, ...message })}\n`);
}

/** Hangs up on anything that is not a message. */
export function onMessage<T>(socket: Socket, receive: (message: T & { version: number }) => void): void {
  const splitter = new FrameSplitter({
    maxFrameBytes: () => MAX_MESSAGE_BYTES,
    oversized: () => socket.destroy(),
    frames(frames) {
      for (const frame of eachFrame(frames)) {
        const message = parseObject(frame.toString());
        if (message) receive(message as T & { version: number });
        else socket.destroy();
      }
    },
  });
  socket.on('data', (chunk: Buffer) => splitter.push(chunk)).on('error', () => {});
}
