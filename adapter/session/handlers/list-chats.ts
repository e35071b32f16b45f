// The native engine reads every saved chat, so it does the sorting and paging. It cannot know what executors are doing.

import type { ThreadListParams, ThreadLoadedListParams, ThreadLoadedListResponse } from '#protocol/v2';
import { listedProviders } from '../listing/listed-providers.js';
import { withLiveStatus } from '../listing/live-status.js';
import { mergeLoaded } from '../listing/merge-loaded.js';
import type { Handler } from '../routes.js';

export const listChats: Handler<ThreadListParams> = async (request, session) => {
  const { modelProviders, parentThreadId, ancestorThreadId } = request.params;
  // With no filter the engine lists its own provider's chats, but every provider's sub-agents.
  if ((modelProviders ?? parentThreadId ?? ancestorThreadId) == null) {
    request.patch({ modelProviders: await listedProviders(session) });
  }
  return searchChats(request, session);
};

export const searchChats: Handler = (request, session) =>
  session.relay(request, session.native, (reply) => {
    reply.bytes = withLiveStatus(reply.bytes, session);
  });

export const listLoaded: Handler<ThreadLoadedListParams> = async (request, session) => {
  const { native, executors, chats } = session;
  const [reply, ...others] = await Promise.all([
    native.exchange<ThreadLoadedListResponse>(request),
    ...executors.live.map((executor) => executor.ask<ThreadLoadedListResponse>('thread/loaded/list', request.params)),
  ]);
  if (reply.ok) {
    // An executor that has just died holds nothing.
    const pages = [reply, ...others].filter(({ ok }) => ok).map((page) => page.result());
    const { data, nextCursor } = mergeLoaded(pages, request.params.limit);
    reply.patch({ data: data.filter((id) => !chats.hidden.has(id)), nextCursor });
  }
  session.toClient(reply.bytes);
};
