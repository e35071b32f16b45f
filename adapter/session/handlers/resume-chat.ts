import type { ThreadResumeParams } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import { refuseMistypedAlias, sideOfModel } from '../../host/model-kind.js';
import type { ClientRequest } from '../../wire/messages.js';
import { claimChat } from '../chats/claim-chat.js';
import { forgetChat, holdChat } from '../chats/follow-chats.js';
import { onGateway, overridesModel, requestedModel } from '../chats/model-choice.js';
import { noteOpened } from '../chats/note-opened.js';
import { followRunningTurn, rejoinChats } from '../chats/rejoin-chats.js';
import { gatewayThread, refuseMissingChat } from '../chats/saved-chat.js';
import { sideChangeRefusal } from '../chats/side-change.js';
import { sourceChat } from '../chats/source-chat.js';
import { withoutMemories } from '../chats/without-memories.js';
import type { Handler } from '../routes.js';
import type { Session } from '../session.js';
import { refuseOtherModel } from '../sub-agents/refuse-other-model.js';
import { claimGoal } from '../switching/own-turns.js';
import { placeNewChat } from './start-chat.js';

type Request = ClientRequest<ThreadResumeParams>;

export const resumeChat: Handler<ThreadResumeParams> = async (request, session) => {
  const opening = request.params;
  const engine = await (opening.history ? placeNewChat(request, session) : placeSavedChat(request, session));

  // Clients send a turn without waiting for its resume, and that turn must go the same way.
  const { threadId } = request;
  const known = session.chats.get(threadId);
  if (known && !known.engine.isOpen) forgetChat(known, session);
  const isNew = threadId !== undefined && !session.chats.get(threadId);
  const expected = isNew ? holdChat(threadId, engine, session) : undefined;
  session.relay(request, engine, (reply) => {
    const chat = noteOpened(reply, opening, engine, session);
    if (chat && reply.read('thread', 'status', 'type') === 'active') followRunningTurn(chat);
    if (chat?.status?.type === 'idle') claimGoal(chat);
    if (expected && expected !== chat && !expected.opening) forgetChat(expected, session);
  });
};

async function placeSavedChat(request: Request, session: Session): Promise<Engine> {
  const named = requestedModel(request.params);
  if (session.chats.get(request.threadId)?.empty) await claimChat(request, named, session);

  const source = sourceChat(request, session);
  const thread = await gatewayThread(source, session);
  if (thread?.parentThreadId && overridesModel(request.params)) {
    await refuseOtherModel(thread, request.params, session.host);
  } else if (named !== undefined && named !== thread?.model) {
    const side = await sideOfModel(named, session.host);
    if (side === 'gateway' && !thread) await refuseMissingChat(source, session);
    if (side === 'native' && thread) await refuseMistypedAlias(named, session.host);
    if (side !== (thread ? 'gateway' : 'native')) throw sideChangeRefusal(named, side);
  }
  if (!thread) return session.native;
  if (!session.chats.holder(thread.id)) await rejoinChats(session);

  const model = named ?? thread.model;
  if (model && overridesModel(request.params)) request.patch(onGateway(request.params, model, thread.reasoningEffort));
  else if (request.params.config) request.patch({ config: withoutMemories(request.params.config) });
  return session.chats.holder(thread.id) ?? session.executors.current();
}
