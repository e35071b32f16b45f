import type { ThreadSettingsUpdateParams, TurnStartParams } from '#protocol/v2';
import { requestedModel } from '../chat/model-choice.js';
import { schedulerRoots } from '../chat/scheduler-roots.js';
import type { Handler } from '../core/session.js';
import { announceSettings } from '../moves/announce-settings.js';
import { claimChat } from '../moves/claim-chat.js';
import { restoredEnvironments } from '../moves/environments.js';
import { serversRestarted } from '../moves/former-self.js';
import { keepWithQuotedChat } from './helper-chats.js';
import { claimTurn } from './own-turns.js';
import { promoteModel } from './switch-mid-turn.js';

// The two requests that can change a chat's model and settings for good.

export const startTurn: Handler<TurnStartParams> = async (request, session) => {
  await keepWithQuotedChat(request, session);
  // A turn that names no model runs on the chat's own, which may have left the config.
  const model = requestedModel(request.params) ?? session.chats.get(request.threadId)?.model;
  const engine = await claimChat(request, model, session);
  if (engine !== session.native) request.patch(schedulerRoots(request.params));
  const chat = session.chats.get(request.threadId);
  if (!chat) return session.relay(request, engine);

  await serversRestarted(chat);
  request.patch(restoredEnvironments(chat, request.params));
  const { params } = request;
  session.relay(request, engine, chat.startTurn(params), claimTurn(chat), announceSettings(chat, params, session));
};

export const changeSettings: Handler<ThreadSettingsUpdateParams> = async (request, session) => {
  const { params } = request;
  const model = requestedModel(params);
  const engine = await claimChat(request, model, session);
  const chat = session.chats.get(request.threadId);
  if (!chat) return session.relay(request, engine);

  session.relay(request, engine, chat.change(params), announceSettings(chat, params, session), ({ ok }) => {
    if (ok && model !== undefined) promoteModel(chat, model, session);
  });
};
