// Requests that end something which was opened on a chat, without naming the chat.

import type { McpServerEventStreamStartParams, McpServerEventStreamStopParams, ThreadSampleParams } from '#protocol/v2';
import { BoundedMap } from '../../base/bounded-map.js';
import type { Engine } from '../../engines/engine.js';
import { readId } from '../../wire/read-header.js';
import { requestedModel } from '../chat/model-choice.js';
import type { Handler } from '../core/session.js';
import { claimChat } from '../moves/claim-chat.js';
import { withOwner } from './to-owner.js';

class Streams {
  /** The engine of each open MCP event stream. */
  readonly engines = new BoundedMap<string, Engine>(4096);
}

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
    session.stateOf(Streams).engines.set(request.params.subscriptionId, engine);
    session.relay(request, engine);
  });

export const stopStream: Handler<McpServerEventStreamStopParams> = (request, session) => {
  const { engines } = session.stateOf(Streams);
  const engine = engines.get(request.params.subscriptionId);
  engines.delete(request.params.subscriptionId);
  session.relay(request, engine?.isOpen ? engine : session.native);
};
