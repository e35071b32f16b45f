import type { ThreadStartParams, ThreadStartResponse } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import { Executor } from '../../host/executor.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import { startingEffort } from '../../models/starting-effort.js';
import type { Chat } from '../chat/chat.js';
import { onGateway, withoutModel } from '../chat/model-choice.js';
import { schedulerRoots } from '../chat/scheduler-roots.js';
import { configuredEffort } from '../core/look-up.js';
import type { Session } from '../core/session.js';
import { awaitSettings, oweSettings } from './announce-settings.js';
import { despiteFormerServers, type FormerSelf, leaveSection, noteFormerSelf, vacate } from './former-self.js';

interface Move {
  former: FormerSelf;
  model: string;
  target: Engine;
}

/**
 * Starts an empty chat again on another engine, as it was but for its model, under the id that the client holds.
 * If any step fails, the chat keeps its kind and its model.
 */
export async function moveChat(old: Chat, model: string, target: Engine, session: Session): Promise<Chat> {
  const former = await vacate(old, session);
  try {
    return await replace(old, { former, model, target }, session);
  } catch (error) {
    if (former.isDeleted && old.model) {
      // The client needs the first failure. If this is a second, its next pick starts the chat again.
      await replace(old, { former, model: old.model, target: old.engine }, session).catch(() => {});
    }
    throw error;
  }
}

async function replace(old: Chat, { former, model, target }: Move, session: Session): Promise<Chat> {
  const { ids, host } = session;
  const { opening = {}, settings, descriptions } = old;
  const clientId = ids.clientId(old.id);
  const params =
    target instanceof Executor
      ? gatewayStart(
          opening,
          model,
          startingEffort(target.row(model), undefined, await configuredEffort(opening.cwd, session)),
        )
      : nativeStart(opening, model);

  let chat: Chat | undefined;
  const start = (): Promise<ThreadStartResponse> =>
    target
      .ask<ThreadStartResponse>('thread/start', params, (reply) => {
        if (!reply.ok) return;
        chat = session.chats.open(reply, opening, target);
        if (!chat) return;
        chat.started({ settings, descriptions });
        chat.beginMove();
        oweSettings(chat, reply.result());
        noteFormerSelf(chat, former);
        show(chat, { as: clientId, inPlaceOf: old }, session);
      })
      .then((reply) => reply.result());
  await despiteFormerServers(former, start);
  if (!chat) throw new Error('The engine answered thread/start with no chat. Check its version with `gateway doctor`.');
  try {
    await restore(chat);
  } catch (error) {
    show(old, { as: clientId, inPlaceOf: chat }, session);
    if (former.isDeleted) session.chats.hide(old.id, old.engine);
    await vacate(chat, session);
    release(chat, session);
    throw error;
  }
  release(old, session);
  if (opening.ephemeral) return chat;
  await ids.save(clientId);
  host.log('chat_moved', { threadId: clientId, engineThreadId: chat.id, model });
  return chat;
}

function nativeStart(opening: ThreadStartParams, model: string): ThreadStartParams {
  const modelProvider = opening.modelProvider === PROVIDER_ID ? null : opening.modelProvider;
  const config = { ...withoutModel(opening).config, model_reasoning_effort: opening.config?.model_reasoning_effort };
  return { ...opening, model, modelProvider, config };
}

function gatewayStart(opening: ThreadStartParams, model: string, effort: string | undefined): ThreadStartParams {
  return { ...opening, ...onGateway(opening, model, effort), ...schedulerRoots(opening) };
}

function show(chat: Chat, { as, inPlaceOf }: { as: string; inPlaceOf: Chat }, { ids, chats }: Session): void {
  ids.link(as, chat.id);
  ids.noteHeld(chat.id, chat.engine);
  chats.reveal(chat.id);
  chats.hide(inPlaceOf.id, inPlaceOf.engine);
}

async function restore(chat: Chat): Promise<void> {
  const { id: threadId, engine, descriptions, restoringUpdate: update } = chat;
  if (update) await engine.call('thread/settings/update', update);
  for (const { method, params } of descriptions) await engine.call(method, { ...params, threadId });
  // Notifications trail the replies that cause them. After this they have come, and been kept from the client.
  await awaitSettings(chat, update);
  chat.endMove();
}

/** If it could not be deleted, its engine unloads it in a while. */
function release(chat: Chat, session: Session): void {
  session.chats.forget(chat);
  leaveSection(chat);
  void chat.engine.ask('thread/unsubscribe', { threadId: chat.id }).then(() => session.executors.retireIdle());
}
