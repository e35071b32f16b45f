import type { Thread, ThreadForkParams } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import { Executor } from '../../host/executor.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import { isAlias, kindOfModel, refuseChangeOfKind } from '../../host/model-kind.js';
import { startingEffort } from '../../models/starting-effort.js';
import type { ClientRequest } from '../../wire/messages.js';
import { refusal } from '../../wire/rpc-error.js';
import { onGateway, requestedModel } from '../chat/model-choice.js';
import { configuredEffort, gatewayThread, nativeSettings, sourceChat } from '../core/look-up.js';
import type { Handler, Session } from '../core/session.js';
import { claimChat } from '../moves/claim-chat.js';

export const forkChat: Handler<ThreadForkParams> = async (request, session) => {
  const opening = request.params;
  const parent = await gatewayThread(sourceChat(request, session), session);
  const engine = await placeFork(request, parent, session);
  session.relay(request, engine, (reply) => {
    const chat = session.chats.open(reply, opening, engine);
    if (!chat || !opening.experimentalPredictionMode || !parent?.model || chat.model === parent.model) return;
    // An engine that predates predictions makes an ordinary fork of one, on its default model.
    const { model, reasoningEffort } = parent;
    chat.noteModel(model);
    void engine.ask('thread/settings/update', { threadId: chat.id, model, effort: reasoningEffort });
    reply.patch({ model, reasoningEffort });
  });
};

async function placeFork(
  request: ClientRequest<ThreadForkParams>,
  parent: Thread | undefined,
  session: Session,
): Promise<Engine> {
  const named = requestedModel(request.params) ?? (parent ? undefined : await aliasByDefault(request, session));
  if (named !== undefined && named !== parent?.model) {
    const kind = await kindOfModel(named, session.host);
    if (kind === 'native' && parent) await refuseChangeOfKind(named, kind, session.host);
    if (kind === 'native') return toNative(request.params, session);
  }
  const model = named ?? parent?.model;
  if (model == null) return parent ? session.executors.current() : toNative(request.params, session);

  // A prediction copies its loaded parent, and the engine refuses any override.
  if (parent && request.params.experimentalPredictionMode) {
    return session.chats.get(parent.id) ? claimChat(request, undefined, session) : session.executors.current();
  }
  const configured = await configuredEffort(request.params.cwd, session);
  const holder = session.chats.holder(parent?.id);
  const staysBeside = request.params.ephemeral && holder instanceof Executor && holder.offers(model);
  const executor = staysBeside ? holder : await session.executors.current();
  const inherited = parent?.reasoningEffort;
  const effort = model === parent?.model ? inherited : startingEffort(executor.row(model), inherited, configured);
  // The engine would put a fork on its default model and provider, whatever the parent's are.
  request.patch(onGateway(request.params, model, effort));
  return executor;
}

/** The engine puts a fork that names no model on its default, which may be an alias typed into config.toml. */
async function aliasByDefault(request: ClientRequest<ThreadForkParams>, session: Session): Promise<string | undefined> {
  const { cwd, experimentalPredictionMode } = request.params;
  const threadId = sourceChat(request, session);
  if (experimentalPredictionMode || threadId === undefined) return undefined;
  const folder = cwd ?? (await session.native.ask('thread/read', { threadId })).read('thread', 'cwd');
  const model = typeof folder === 'string' ? (await nativeSettings(folder, session))?.config.model : undefined;
  return model != null && (await isAlias(model, session.host)) ? model : undefined;
}

/** A path may lead to a copy of a gateway chat that is known by no id, and the engine would fork that too. */
async function toNative({ path }: ThreadForkParams, { native }: Session): Promise<Engine> {
  const reply = path ? await native.ask('getConversationSummary', { rolloutPath: path }) : undefined;
  if (reply?.read('summary', 'modelProvider') !== PROVIDER_ID) return native;
  throw refusal('providerChange', `${path} holds a chat on gateway models. Name a gateway model to fork it.`);
}
