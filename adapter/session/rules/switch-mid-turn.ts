import type { TurnSettingsUpdateParams } from '#protocol/v2';
import { forgiving } from '../../base/errors.js';
import { readValue } from '../../wire/json-spans.js';
import type { Reply } from '../../wire/messages.js';
import { refusal } from '../../wire/rpc-error.js';
import type { Chat } from '../chat/chat.js';
import { requestedModel } from '../chat/model-choice.js';
import { gatewayThread } from '../core/look-up.js';
import type { Handler, Session } from '../core/session.js';
import { claimChat } from '../moves/claim-chat.js';
import { isOwnTurn } from './own-turns.js';
import { toOwner } from './to-owner.js';
import { noteMove, overflowOn, TurnModel } from './turn-model.js';

type Deferral = 'context' | 'review_group' | 'not_applied' | 'error';

class Offers {
  last = Promise.resolve();
}

/** `turn/settings/update`. The engine would move a turn to a model too small for it, and fail at the next step. */
export const changeTurn: Handler<TurnSettingsUpdateParams> = async (request, session) => {
  const model = requestedModel(request.params);
  const chat = session.chats.get(request.threadId);
  // With no such turn there is nothing to guard, and an empty chat must not change kind for it.
  if (model === undefined || chat?.isEmpty) return toOwner(request, session);

  const engine = await claimChat(request, model, session);
  if (!chat || engine === session.native) return session.relay(request, engine);
  if (chat.turnId === request.params.turnId) await refuseOverflow(chat, model, session);
  session.relay(request, engine, (reply) => noteMove(chat, model, reply));
};

async function refuseOverflow(chat: Chat, model: string, session: Session): Promise<void> {
  // The engine announces no model for a sub-agent.
  if (chat.model == null) chat.noteModel((await gatewayThread(chat.id, session))?.model ?? undefined);
  const overflow = model !== (chat.stateOf(TurnModel).next ?? chat.model) && overflowOn(model, chat, session);
  if (!overflow) return;
  const [needed, capacity] = [overflow.needed, overflow.capacity].map((tokens) => tokens.toLocaleString('en'));
  throw refusal(
    'historyTooLarge',
    `This chat would take about ${needed} tokens on ${model}, which holds ${capacity}. Compact the chat first.`,
  );
}

/**
 * With `midTurnModelSwitch`, offers the model just picked for a chat to its running turn. If the turn does not take it,
 * the next one does, so only the log is told.
 */
export function promoteModel(chat: Chat, model: string, session: Session): void {
  const { id: threadId, turnId } = chat;
  if (chat.isNative || chat.opening?.ephemeral || !turnId || !isOwnTurn(chat)) return;

  // One at a time, or picking a model and at once the old one again would leave the turn on the new one.
  const offers = chat.stateOf(Offers);
  const offered = offers.last.then(async () => {
    if (!(await session.openingConfig)?.midTurnModelSwitch || chat.stateOf(TurnModel).next === model) return;
    const reason = await offer(chat, turnId, model, session);
    const fields = { threadId: session.ids.clientId(threadId), turnId, model };
    if (reason) session.host.log('model_switch_deferred', { ...fields, reason });
    else session.host.log('model_switch_promoted', fields);
  });
  offers.last = offered.catch(() => {});
  forgiving('a change of model', () => offered);
}

async function offer(chat: Chat, turnId: string, model: string, session: Session): Promise<Deferral | undefined> {
  if (overflowOn(model, chat, session)) return 'context';
  const params = { threadId: chat.id, turnId, model };
  return deferralOf(await chat.engine.ask('turn/settings/update', params, (reply) => noteMove(chat, model, reply)));
}

/** Why the engine left a turn on its model, by its answer to `turn/settings/update`. Undefined if it moved the turn. */
export function deferralOf(reply: Reply): Deferral | undefined {
  if (reply.ok) return reply.read('status') === 'applied' ? undefined : 'not_applied';
  // The engine alone knows which models are reviewed alike. It words each such refusal this way, and gives it no code.
  return String(readValue(reply.bytes, ['error', 'message'])).includes('the destination changes')
    ? 'review_group'
    : 'error';
}
