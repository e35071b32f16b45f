// Requests that end something which was opened on a chat, without naming the chat.

import type { McpServerEventStreamStartParams, McpServerEventStreamStopParams, ThreadSampleParams } from '#protocol/v2';
import { readId } from '../../wire/read-header.js';
import { claimChat } from '../chats/claim-chat.js';
import { requestedModel } from '../chats/model-choice.js';
import type { Handler } from '../routes.js';
import { withOwner } from './to-owner.js';

export const takeSample: Handler<ThreadSampleParams> = async (request, session) => {
  session.relay(request, await claimChat(request, requestedModel(request.params), session));
};

export const cancelSample: Handler = async (request, session) => {
  const id = readId(request.bytes, ['params', 'requestId']) ?? '';
  // The sample may still be waiting in its chat's lane.
  request.release();
  await session.lanes.settled();
  session.relay(request, session.executors.live.find((executor) => executor.isAnswering(id)) ?? session.native);
};

export const startStream: Handler<McpServerEventStreamStartParams> = (request, session) =>
  withOwner(request, session, (engine) => {
    session.streams.set(request.params.subscriptionId, engine);
    session.relay(request, engine);
  });

export const stopStream: Handler<McpServerEventStreamStopParams> = (request, session) => {
  const engine = session.streams.get(request.params.subscriptionId);
  session.streams.delete(request.params.subscriptionId);
  session.relay(request, engine?.isOpen ? engine : session.native);
};
