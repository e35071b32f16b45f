import { forgiving } from '../../base/errors.js';
import { Executor } from '../../host/executor.js';
import type { Chat } from '../chats/chats.js';
import { perChat } from '../chats/per-chat.js';
import type { Session } from '../session.js';
import { type Deferral, deferralOf } from './deferral-of.js';
import { isOwnTurn } from './own-turns.js';
import { noteMove, overflowOn, turnModel } from './turn-model.js';

const offers = perChat(() => ({ last: Promise.resolve() }));

/**
 * With `midTurnModelSwitch`, offers the model just picked for a chat to its running turn. If the turn does not take it,
 * the next one does, so only the log is told.
 */
export function promoteModel(chat: Chat, model: string, session: Session): void {
  const { id: threadId, turnId } = chat;
  if (!(chat.engine instanceof Executor) || chat.opening?.ephemeral || !turnId || !isOwnTurn(chat)) return;

  // One at a time, or picking a model and at once the old one again would leave the turn on the new one.
  const offered = offers(chat).last.then(async () => {
    if (!(await session.openingConfig)?.midTurnModelSwitch || turnModel(chat).next === model) return;
    const reason = await offer(chat, turnId, model, session);
    const fields = { threadId: session.ids.clientId(threadId), turnId, model };
    if (reason) session.host.log('model_switch_deferred', { ...fields, reason });
    else session.host.log('model_switch_promoted', fields);
  });
  offers(chat).last = offered.catch(() => {});
  forgiving('a change of model', () => offered);
}

async function offer(chat: Chat, turnId: string, model: string, session: Session): Promise<Deferral | undefined> {
  if (overflowOn(model, chat, session)) return 'context';
  const params = { threadId: chat.id, turnId, model };
  return deferralOf(await chat.engine.ask('turn/settings/update', params, (reply) => noteMove(chat, model, reply)));
}
