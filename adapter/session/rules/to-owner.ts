import type { Engine } from '../../engines/engine.js';
import type { ClientRequest } from '../../wire/messages.js';
import type { Handler, Session } from '../core/session.js';
import { claimChat } from '../moves/claim-chat.js';

/** Requests that only read or file a chat's record, which the native engine can do for any chat that is not loaded. */
const ON_THE_RECORD =
  /\/(read|list|get|searchOccurrences|unsubscribe|archive|unarchive|delete)$|^thread\/(name|metadata|section|readState|attachment|memoryMode)\//;

/** The default route: to the engine of the chat that a request names, else to the native one. */
export const toOwner: Handler<unknown> = (request, session) =>
  withOwner(request, session, (engine) => session.relay(request, engine));

export const toNative: Handler<unknown> = (request, session) => session.relay(request, session.native);

export const leaveChat: Handler<unknown> = (request, session) => {
  const chat = session.chats.get(request.threadId);
  if (chat?.phase === 'lost') session.chats.forget(chat);
  return toOwner(request, session);
};

/** For a request that gives a chat a history, and so ties it to its kind. */
export const fillChat: Handler<unknown> = (request, session) =>
  withOwner(request, session, (engine) => session.relay(request, engine, session.chats.get(request.threadId)?.fill()));

/** For a request whose effect an empty chat takes along when it changes kind. */
export const describeChat: Handler = (request, session) =>
  withOwner(request, session, (engine) =>
    session.relay(request, engine, session.chats.get(request.threadId)?.describe(request)),
  );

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
  const isStored = !chat?.isEmpty && ON_THE_RECORD.test(method);
  return threadId === undefined || isStored ? send(session.native) : claimChat(request, undefined, session).then(send);
}
