import type { Thread, ThreadResumeParams } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import type { Host } from '../../host/host.js';
import { kindOfModel, refuseChangeOfKind } from '../../host/model-kind.js';
import type { ClientRequest } from '../../wire/messages.js';
import { refusal } from '../../wire/rpc-error.js';
import { type ModelParams, onGateway, overridesModel, requestedModel, withoutMemories } from '../chat/model-choice.js';
import { gatewayThread, refuseMissingChat, sourceChat } from '../core/look-up.js';
import type { Handler, Session } from '../core/session.js';
import { claimChat } from '../moves/claim-chat.js';
import { followRunningTurn, rejoinChats } from '../moves/rejoin-chats.js';
import { claimGoal } from './own-turns.js';
import { placeNewChat } from './start-chat.js';

type Request = ClientRequest<ThreadResumeParams>;

export const resumeChat: Handler<ThreadResumeParams> = async (request, session) => {
  const opening = request.params;
  const engine = await (opening.history ? placeNewChat(request, session) : placeSavedChat(request, session));

  // Clients send a turn without waiting for its resume, and that turn must go the same way.
  const { threadId } = request;
  const known = session.chats.get(threadId);
  if (known?.phase === 'lost') session.chats.forget(known);
  const isNew = threadId !== undefined && !session.chats.get(threadId);
  const expected = isNew ? session.chats.hold(threadId, engine) : undefined;
  session.relay(request, engine, (reply) => {
    const chat = session.chats.open(reply, opening, engine);
    if (chat && reply.read('thread', 'status', 'type') === 'active') followRunningTurn(chat);
    if (chat?.status?.type === 'idle') claimGoal(chat);
    if (expected && expected !== chat && !expected.opening) session.chats.forget(expected);
  });
};

async function placeSavedChat(request: Request, session: Session): Promise<Engine> {
  const named = requestedModel(request.params);
  if (session.chats.get(request.threadId)?.isEmpty) await claimChat(request, named, session);

  const source = sourceChat(request, session);
  const thread = await gatewayThread(source, session);
  if (thread?.parentThreadId && overridesModel(request.params)) {
    await refuseOtherModel(thread, request.params, session.host);
  } else if (named !== undefined && named !== thread?.model) {
    const kind = await kindOfModel(named, session.host);
    if (kind === 'gateway' && !thread) await refuseMissingChat(source, session);
    if (kind !== (thread ? 'gateway' : 'native')) await refuseChangeOfKind(named, kind, session.host);
  }
  if (!thread) return session.native;
  if (!session.chats.holder(thread.id)) await rejoinChats(session);

  const model = named ?? thread.model;
  if (model && overridesModel(request.params)) request.patch(onGateway(request.params, model, thread.reasoningEffort));
  else if (request.params.config) request.patch({ config: withoutMemories(request.params.config) });
  return session.chats.holder(thread.id) ?? session.executors.current();
}

/**
 * Checks a resume that names a model, provider or effort for a gateway chat's sub-agent. Its model may be a native one,
 * which no other chat may have on an executor, so the resume may only repeat what the engine has saved.
 */
async function refuseOtherModel(child: Thread, params: ModelParams & { threadId: string }, host: Host): Promise<void> {
  const model = requestedModel(params) ?? child.model;
  const providers = [params.modelProvider, params.config?.model_provider];
  const isAsSaved = model === child.model && providers.every((id) => id == null || id === PROVIDER_ID);
  if (model === null || !isAsSaved || child.id !== params.threadId) {
    throw refusal(
      'providerChange',
      `This sub-agent runs on ${child.model ?? 'the model that it was given'} through the gateway. ` +
        'Reopen it by its id, with no other model or provider.',
    );
  }
  // Throws for an alias that has left the config.
  await kindOfModel(model, host);
}
