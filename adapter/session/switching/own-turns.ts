// A shared executor shows every client the same turns, and does not say who began one.

import type { ThreadGoalUpdatedNotification } from '#protocol/v2';
import type { Reply } from '../../wire/messages.js';
import type { Chat } from '../chats/chats.js';
import { perChat } from '../chats/per-chat.js';
import type { Observer } from '../observers.js';
import { noteTurn } from './turn-model.js';

interface Claims {
  turnId?: unknown;
  /** `asked` lasts until the engine next says how the goal stands. */
  goal?: 'asked' | 'active' | undefined;
}

const claims = perChat<Claims>(() => ({}));

/** Whether this connection began the running turn, with a message or through a goal. */
export function isOwnTurn(chat: Chat): boolean {
  const { turnId, goal } = claims(chat);
  return chat.turnId !== undefined && (chat.turnId === turnId || goal === 'active');
}

/** Call it on sending `turn/start`. Gives the reply's handler. A message that joins a running turn claims nothing. */
export function claimTurn(chat: Chat): (reply: Reply) => void {
  const { turnId: running, model } = chat;
  return (reply) => {
    const turnId = reply.read('turn', 'id');
    if (!reply.ok || turnId === running) return;
    claims(chat).turnId = turnId;
    noteTurn(chat, turnId, model);
  };
}

/** Call it on setting a goal, and on reopening an idle chat, which sets its goal going again. */
export function claimGoal(chat: Chat): void {
  claims(chat).goal ??= 'asked';
}

export const followGoal: Observer<Partial<ThreadGoalUpdatedNotification>> = ({ params }, _engine, session) => {
  const chat = session.chats.get(params.threadId);
  if (!chat) return;
  const state = claims(chat);
  // A model can give itself a goal.
  const isOwn = state.goal !== undefined || (params.turnId != null && isOwnTurn(chat));
  state.goal = isOwn && params.goal?.status === 'active' ? 'active' : undefined;
};
