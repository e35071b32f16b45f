import type { ThreadSettingsUpdateParams, TurnStartParams } from '#protocol/v2';
import type { ClientRequest } from '../../wire/messages.js';
import { announceSettings } from '../chats/announce-settings.js';
import { claimChat } from '../chats/claim-chat.js';
import { lostEnvironments } from '../chats/environments.js';
import { serversRestarted } from '../chats/former-self.js';
import { keepWithQuotedChat } from '../chats/helper-chats.js';
import { requestedModel } from '../chats/model-choice.js';
import { schedulerRoots } from '../chats/scheduler-roots.js';
import { withChanges } from '../chats/sticky-settings.js';
import { noteRoots } from '../chats/workspace-roots.js';
import type { Handler } from '../routes.js';
import { claimTurn } from '../switching/own-turns.js';
import { promoteModel } from '../switching/promote-model.js';
import { fill } from './to-owner.js';

type Change = ThreadSettingsUpdateParams & Pick<TurnStartParams, 'runtimeWorkspaceRoots'>;

/** `turn/start` and `thread/settings/update`, either of which can change a chat's model and settings for good. */
export const changeChat: Handler<Change> = async (request, session) => {
  const isTurn = request.method === 'turn/start';
  if (isTurn) await keepWithQuotedChat(request as ClientRequest<TurnStartParams>, session);
  const named = requestedModel(request.params);
  // A turn that names no model runs on the chat's own, which may have left the config.
  const model = named ?? (isTurn ? session.chats.get(request.threadId)?.model : undefined);
  const engine = await claimChat(request, model, session);

  const roots = isTurn && engine !== session.native && schedulerRoots(request.params);
  if (roots) request.patch(roots);

  const chat = session.chats.get(request.threadId);
  if (isTurn && chat) await serversRestarted(chat);
  const environments = isTurn && chat && lostEnvironments(chat, request.params);
  if (environments) request.patch(environments);

  const filled = isTurn ? fill(chat) : undefined;
  const before = chat?.model;
  // At once, since the next request may not wait for this one's reply.
  if (chat && named !== undefined) chat.model = named;
  const claimed = isTurn && chat ? claimTurn(chat) : undefined;
  session.relay(request, engine, (reply) => {
    filled?.(reply);
    claimed?.(reply);
    if (!chat) return;
    if (chat.unannounced) void announceSettings(chat, reply.ok ? request.params : {}, session);
    // The client waits for this turn's end from now on, even if the engine dies before it announces the start.
    const turnId = reply.read('turn', 'id') as string | undefined;
    if (turnId !== chat.endedTurnId) chat.turnId ??= turnId;
    if (reply.ok) chat.settings = withChanges(chat.settings, request.params);
    else if (chat.model === named) chat.model = before;
    if (reply.ok && isTurn) {
      chat.isReattached = false;
      noteRoots(chat, request.params.runtimeWorkspaceRoots);
    }
    if (reply.ok && !isTurn && named !== undefined) promoteModel(chat, named, session);
  });
};
