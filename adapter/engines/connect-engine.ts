import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { ThreadGoalGetResponse, ThreadLoadedListResponse, ThreadReadResponse } from '#protocol/v2';
import { WebSocket } from 'ws';
import type { FrameChannel } from '../wire/frame-channel.js';
import { WEBSOCKET_OPTIONS, websocketChannel } from '../wire/websocket-channel.js';
import { asClientOf, type Call } from './engine-client.js';

/** A socket closes a moment before its owner's exit is known. */
const EXIT_NEWS_MS = 1000;
/** Well over the bound on an engine's frames, so that one which passes it costs its request and not the connection. */
const MAX_MESSAGE_BYTES = 2 ** 30;

interface Listening {
  socket: string;
  /** Says how the engine ended, such as "exited with code 2". */
  ending?: Promise<string | undefined>;
}

/** A connection of one's own to an engine that listens on a Unix socket. */
export async function connectEngine({ socket: address, ending }: Listening): Promise<FrameChannel> {
  const socket = connect(address);
  const webSocket = new WebSocket('ws://localhost/', {
    ...WEBSOCKET_OPTIONS,
    maxPayload: MAX_MESSAGE_BYTES,
    createConnection: () => socket,
  });
  await once(webSocket, 'open');
  return websocketChannel(webSocket, socket, () => Promise.race([ending, delay(EXIT_NEWS_MS, undefined)]));
}

/** Whether a listening engine has a turn that is running, or waiting for an answer from a client that has gone. */
export async function isWorking(socket: string): Promise<boolean> {
  return asClientOf(await connectEngine({ socket }), async (call) => {
    const { data } = await call<ThreadLoadedListResponse>('thread/loaded/list', {});
    // A chat may be unloaded meanwhile, and an ephemeral one has no goal to ask for.
    const answers = await Promise.all(data.map((threadId) => isActive(threadId, call).catch(() => false)));
    return answers.includes(true);
  });
}

async function isActive(threadId: string, call: Call): Promise<boolean> {
  const { thread } = await call<ThreadReadResponse>('thread/read', { threadId });
  if (thread.status.type === 'active') return true;
  // Between two turns of a goal, the chat is idle for a moment.
  return (await call<ThreadGoalGetResponse>('thread/goal/get', { threadId })).goal?.status === 'active';
}
