// A shared executor shows every client the same turns, and does not say who began one.

import type { ThreadGoalUpdatedNotification } from '#protocol/v2';
import type { OnReply } from '../../wire/messages.js';
import type { Chat } from '../chat/chat.js';
import type { Observer } from '../core/session.js';
import { noteTurn } from './turn-model.js';

class Claims {
  turnId: unknown;
  /** `asked` lasts until the engine next says how the goal stands. */
  goal: 'asked' | 'active' | undefined;
}

/** Whether this connection began the running turn, with a message or through a goal. */
export function isOwnTurn(chat: Chat): boolean {
  const { turnId, goal } = chat.stateOf(Claims);
  return chat.turnId !== undefined && (chat.turnId === turnId || goal === 'active');
}

/** Call it on sending `turn/start`. Gives the reply's handler. A message that joins a running turn claims nothing. */
export function claimTurn(chat: Chat): OnReply {
  const { turnId: running, model } = chat;
  return (reply) => {
    const turnId = reply.read('turn', 'id');
    if (!reply.ok || turnId === running) return;
    chat.stateOf(Claims).turnId = turnId;
    noteTurn(chat, turnId, model);
  };
}

/** Call it on setting a goal, and on reopening an idle chat, which sets its goal going again. */
export function claimGoal(chat: Chat): void {
  chat.stateOf(Claims).goal ??= 'asked';
}

export const followGoal: Observer<Partial<ThreadGoalUpdatedNotification>> = ({ params }, _engine, session) => {
  const chat = session.chats.get(params.threadId);
  if (!chat) return;
  const state = chat.stateOf(Claims);
  // A model can give itself a goal.
  const isOwn = state.goal !== undefined || (params.turnId != null && isOwnTurn(chat));
  state.goal = isOwn && params.goal?.status === 'active' ? 'active' : undefined;
};
