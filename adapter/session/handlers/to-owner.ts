import type { Engine } from '../../engines/engine.js';
import type { ClientRequest, Reply, RequestMethod } from '../../wire/messages.js';
import type { Chat } from '../chats/chats.js';
import { claimChat } from '../chats/claim-chat.js';
import { forgetChat } from '../chats/follow-chats.js';
import type { Handler } from '../routes.js';
import type { Session } from '../session.js';

const MAX_DESCRIPTIONS = 256;

/** Requests that only read or file a chat's record, which the native engine can do for any chat that is not loaded. */
const ON_THE_RECORD =
  /\/(read|list|get|searchOccurrences|unsubscribe|archive|unarchive|delete)$|^thread\/(name|metadata|section|readState|attachment|memoryMode)\//;

/** The default route: to the engine of the chat that a request names, else to the native one. */
export const toOwner: Handler<unknown> = (request, session) =>
  withOwner(request, session, (engine) => session.relay(request, engine));

export const toNative: Handler<unknown> = (request, session) => session.relay(request, session.native);

export const leaveChat: Handler<unknown> = (request, session) => {
  const chat = session.chats.get(request.threadId);
  if (chat && !chat.engine.isOpen) forgetChat(chat, session);
  return toOwner(request, session);
};

/** For a request that gives a chat a history, and so ties it to its side. */
export const fillChat: Handler<unknown> = (request, session) =>
  withOwner(request, session, (engine) => session.relay(request, engine, fill(session.chats.get(request.threadId))));

/** For a request whose effect an empty chat takes along when it changes sides. */
export const describeChat: Handler = (request, session) =>
  withOwner(request, session, (engine) => {
    const empty = session.chats.get(request.threadId)?.empty;
    session.relay(request, engine, ({ ok }) => {
      if (!ok || !empty) return;
      if (empty.push({ method: request.method as RequestMethod, params: request.params }) > MAX_DESCRIPTIONS)
        empty.shift();
    });
  });

/** Counts a chat as used from now on. Gives the reply handler that takes this back if the engine refuses. */
export function fill(chat: Chat | undefined): (reply: Reply) => void {
  const empty = chat?.empty;
  if (chat) chat.empty = undefined;
  return ({ ok }) => {
    if (chat) chat.empty = ok || chat.turnId !== undefined ? undefined : empty;
  };
}

/** Calls `send` with the chat's engine: at once, unless the chat has to be looked up or attached again first. */
export function withOwner(
  request: ClientRequest<unknown>,
  session: Session,
  send: (engine: Engine) => void,
): Promise<void> | void {
  const { threadId, method } = request;
  const chat = session.chats.get(threadId);
  const holder = session.chats.holder(threadId);
  if (holder) return send(holder);
  // A lost chat that is empty was never saved.
  const isStored = !chat?.empty && ON_THE_RECORD.test(method);
  return threadId === undefined || isStored ? send(session.native) : claimChat(request, undefined, session).then(send);
}
