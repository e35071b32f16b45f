// The native engine reads every saved chat, so it does the sorting and paging. It cannot know what executors are doing.

import type { ThreadListParams, ThreadLoadedListParams, ThreadLoadedListResponse } from '#protocol/v2';
import { PROVIDER_ID } from '../../host/executor-command.js';
import { findValue, valueEnd } from '../../wire/json-spans.js';
import { nativeSettings } from '../core/look-up.js';
import type { Handler, Observer, Session } from '../core/session.js';

/** How the engine begins a chat's entry. In text its quotes would be escaped, so this is never part of a preview. */
const ENTRY = Buffer.from('{"id":"');
const ID_LENGTH = 36;

class Listed {
  providers: string[] | undefined;
}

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
    reply.patch({ data: data.filter((id) => !chats.isHidden(id)), nextCursor });
  }
  session.toClient(reply.bytes);
};

/**
 * The providers of the default chat list: the native engine's and ours. The engine goes on listing the provider that it
 * started with, whatever is written to its config, so it is asked once.
 */
async function listedProviders(session: Session): Promise<string[]> {
  const listed = session.stateOf(Listed);
  if (listed.providers) return listed.providers;
  const settings = await nativeSettings(null, session);
  const providers = [settings?.config.model_provider ?? 'openai', PROVIDER_ID];
  if (settings) listed.providers = providers;
  return providers;
}

/**
 * A list or a search, with the status that each chat has in its executor. The sidebar asks often, so the statuses are
 * replaced in the bytes, and the page is never parsed.
 */
export function withLiveStatus(frame: Buffer, { chats, native }: Pick<Session, 'chats' | 'native'>): Buffer {
  const parts: Buffer[] = [];
  let copied = 0;
  for (let entry = frame.indexOf(ENTRY); entry !== -1; entry = frame.indexOf(ENTRY, entry + 1)) {
    const chat = chats.get(frame.toString('latin1', entry + ENTRY.length, entry + ENTRY.length + ID_LENGTH));
    if (!chat?.status || chat.engine === native || !chat.engine.isOpen) continue;
    const offset = findValue(frame.subarray(entry), ['status']);
    if (offset === undefined) continue;
    parts.push(frame.subarray(copied, entry + offset), Buffer.from(JSON.stringify(chat.status)));
    copied = valueEnd(frame, entry + offset);
  }
  return copied === 0 ? frame : Buffer.concat([...parts, frame.subarray(copied)]);
}

export const searchProgressed: Observer = (notification, _engine, session) => {
  notification.bytes = withLiveStatus(notification.bytes, session);
};

/** One page from several engines' answers to the same request. Each sorts by id, and its cursor is its last id. */
export function mergeLoaded(pages: ThreadLoadedListResponse[], limit?: number | null): ThreadLoadedListResponse {
  const ids = [...new Set(pages.flatMap(({ data }) => data))].sort();
  // The engine takes a limit of 0 as 1.
  const data = ids.slice(0, Math.max(limit ?? Infinity, 1));
  const hasMore = data.length < ids.length || pages.some(({ nextCursor }) => nextCursor !== null);
  return { data, nextCursor: hasMore ? (data.at(-1) ?? null) : null };
}
