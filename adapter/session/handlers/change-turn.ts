import type { TurnSettingsUpdateParams } from '#protocol/v2';
import { refusal } from '../../wire/rpc-error.js';
import type { Chat } from '../chats/chats.js';
import { claimChat } from '../chats/claim-chat.js';
import { requestedModel } from '../chats/model-choice.js';
import { gatewayThread } from '../chats/saved-chat.js';
import type { Handler } from '../routes.js';
import type { Session } from '../session.js';
import { noteMove, overflowOn, turnModel } from '../switching/turn-model.js';
import { toOwner } from './to-owner.js';

/** `turn/settings/update`. The engine would move a turn to a model too small for it, and fail at the next step. */
export const changeTurn: Handler<TurnSettingsUpdateParams> = async (request, session) => {
  const model = requestedModel(request.params);
  const chat = session.chats.get(request.threadId);
  // With no such turn there is nothing to guard, and an empty chat must not change sides for it.
  if (model === undefined || chat?.empty) return toOwner(request, session);

  const engine = await claimChat(request, model, session);
  if (!chat || engine === session.native) return session.relay(request, engine);
  if (chat.turnId === request.params.turnId) await refuseOverflow(chat, model, session);
  session.relay(request, engine, (reply) => noteMove(chat, model, reply));
};

async function refuseOverflow(chat: Chat, model: string, session: Session): Promise<void> {
  // The engine announces no model for a sub-agent.
  chat.model ??= (await gatewayThread(chat.id, session))?.model ?? undefined;
  const overflow = model !== (turnModel(chat).next ?? chat.model) && overflowOn(model, chat, session);
  if (!overflow) return;
  const [needed, capacity] = [overflow.needed, overflow.capacity].map((tokens) => tokens.toLocaleString('en'));
  throw refusal(
    'historyTooLarge',
    `This chat would take about ${needed} tokens on ${model}, which holds ${capacity}. Compact the chat first.`,
  );
}
