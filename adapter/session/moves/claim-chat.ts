import type { Engine } from '../../engines/engine.js';
import { Executor } from '../../host/executor.js';
import { isAlias, kindOfModel, mayMeanAlias, refuseChangeOfKind, refuseMistypedAlias } from '../../host/model-kind.js';
import type { ClientRequest } from '../../wire/messages.js';
import type { Chat } from '../chat/chat.js';
import { gatewayThread, refuseMissingChat } from '../core/look-up.js';
import type { Session } from '../core/session.js';
import { moveChat } from './move-chat.js';
import { reattachChat } from './reattach-chat.js';
import { renewChat } from './renew-chat.js';

/**
 * The engine for a request about a chat, and about the model that it names, if any. On the way a lost chat is attached
 * again, an empty one changes kind, an idle one follows a new alias to its executor, and the request is pointed at it.
 * A model that the chat cannot have is refused.
 */
export async function claimChat(
  request: ClientRequest<unknown>,
  model: string | undefined,
  session: Session,
): Promise<Engine> {
  let chat = session.chats.get(request.threadId);
  if (!chat) return claimUnloaded(request.threadId, model, session);

  if (model !== undefined) chat = await fitToModel(chat, model, session);
  if (chat.phase === 'lost') chat = await reattachChat(chat, session);
  if (chat.id !== request.threadId) request.patch({ threadId: chat.id });
  request.threadId = chat.id;
  return chat.engine;
}

async function claimUnloaded(
  threadId: string | undefined,
  model: string | undefined,
  session: Session,
): Promise<Engine> {
  // The native engine would do the work on its own provider, as it does when it forks a gateway chat.
  if (await gatewayThread(threadId, session)) return session.executors.current();
  // It may hold the chat for another connection, and would take the alias.
  if (model === undefined || threadId === undefined) return session.native;
  if (await isAlias(model, session.host)) {
    await refuseMissingChat(threadId, session);
    return refuseChangeOfKind(model, 'gateway', session.host);
  }
  if (mayMeanAlias(model, session.host)) {
    const provider = (await session.native.ask('thread/read', { threadId })).read('thread', 'modelProvider');
    if (provider === 'openai') await refuseMistypedAlias(model, session.host);
  }
  return session.native;
}

async function fitToModel(chat: Chat, model: string, session: Session): Promise<Chat> {
  const kind = await kindOfModel(model, session.host);
  const { engine } = chat;
  // A provider of the user's own in config.toml may have a model by any name.
  if (kind === 'native' && (engine instanceof Executor || chat.provider === 'openai'))
    await refuseMistypedAlias(model, session.host);
  if (engine instanceof Executor ? kind === 'gateway' && engine.offers(model) : kind === 'native') return chat;

  if (await isEmpty(chat)) {
    return moveChat(chat, model, kind === 'native' ? session.native : await session.executors.current(), session);
  }
  if (engine instanceof Executor && kind === 'gateway') return engine.isOpen ? renewChat(chat, model, session) : chat;
  // A sub-agent may have been given a native model, which the gateway serves.
  if (kind === 'native' && (await gatewayThread(chat.id, session))?.model === model) return chat;
  return refuseChangeOfKind(model, kind, session.host);
}

async function isEmpty(chat: Chat): Promise<boolean> {
  // The engine answers a chat's requests in order, so after this one we know all that earlier ones have changed.
  if (chat.isEmpty) await chat.engine.ask('thread/read', { threadId: chat.id });
  return chat.isEmpty;
}
