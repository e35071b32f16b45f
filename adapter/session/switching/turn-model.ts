// The engine says which model a chat is on, but not which one its running turn is on, or which one counted its tokens.

import type { ThreadTokenUsageUpdatedNotification } from '#protocol/v2';
import { Executor } from '../../host/executor.js';
import type { Reply } from '../../wire/messages.js';
import type { Chat } from '../chats/chats.js';
import { perChat } from '../chats/per-chat.js';
import type { Observer } from '../observers.js';
import type { Session } from '../session.js';
import { overflow, type Overflow } from './overflow.js';

interface TurnModel {
  turnId?: unknown;
  /** The model of the turn's next step. */
  next?: string | undefined;
  /** The model of the step under way, whose count is still to come. */
  current?: string | undefined;
  tokens?: number;
  countedBy?: string | undefined;
}

export const turnModel = perChat<TurnModel>(() => ({}));

/** The first news of a turn counts: the reply that began it, or else its announcement. */
export function noteTurn(chat: Chat, turnId: unknown, model: string | undefined): void {
  if (turnModel(chat).turnId !== turnId) Object.assign(turnModel(chat), { turnId, next: model, current: model });
}

export const noteTurnModel: Observer = ({ threadId }, _engine, session) => {
  const chat = session.chats.get(threadId);
  if (chat) noteTurn(chat, chat.turnId, chat.model);
};

export const noteTokens: Observer<ThreadTokenUsageUpdatedNotification> = (notification, engine, session) => {
  const chat = engine !== session.native && session.chats.get(notification.threadId);
  if (!chat) return;
  const state = turnModel(chat);
  state.tokens = notification.params.tokenUsage.last.totalTokens;
  state.countedBy = state.current ?? chat.model;
  state.current = state.next;
};

/** Takes the engine's answer to `turn/settings/update`. */
export function noteMove(chat: Chat, model: string, reply: Reply): void {
  if (reply.read('status') === 'applied') turnModel(chat).next = model;
}

/** By how much this chat's history would overflow `model`, if it is known to. */
export function overflowOn(model: string, chat: Chat, { host }: Session): Overflow | undefined {
  const { tokens, countedBy = chat.model } = turnModel(chat);
  if (!(chat.engine instanceof Executor) || !host.lastConfig || tokens === undefined || !countedBy) return undefined;
  const row = chat.engine.row(model);
  return row && overflow(host.lastConfig, { tokens, model: countedBy }, row);
}
