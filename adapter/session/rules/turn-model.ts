// The engine says which model a chat is on, but not which one its running turn is on, or which one counted its tokens.

import type { ThreadTokenUsageUpdatedNotification } from '#protocol/v2';
import type { Config } from '../../config/config-schema.js';
import { Executor } from '../../host/executor.js';
import { CLAUDE, tokenizerFamily } from '../../models/tokenizer-family.js';
import type { Row } from '../../responses/catalog-row.js';
import type { Reply } from '../../wire/messages.js';
import type { Chat } from '../chat/chat.js';
import type { Observer, Session } from '../core/session.js';

export class TurnModel {
  turnId: unknown;
  /** The model of the turn's next step. */
  next: string | undefined;
  /** The model of the step under way, whose count is still to come. */
  current: string | undefined;
  tokens: number | undefined;
  countedBy: string | undefined;
}

/** The size of a history, as one model counted it. */
interface TokenCount {
  tokens: number;
  model: string;
}

export interface Overflow {
  needed: number;
  capacity: number;
}

/** The share of a window that the engine lets a chat fill, where the row states none. */
const USABLE_PERCENT = 95;

/** The first news of a turn counts: the reply that began it, or else its announcement. */
export function noteTurn(chat: Chat, turnId: unknown, model: string | undefined): void {
  const state = chat.stateOf(TurnModel);
  if (state.turnId !== turnId) Object.assign(state, { turnId, next: model, current: model });
}

export const noteTurnModel: Observer = ({ threadId }, _engine, session) => {
  const chat = session.chats.get(threadId);
  if (chat) noteTurn(chat, chat.turnId, chat.model);
};

export const noteTokens: Observer<ThreadTokenUsageUpdatedNotification> = (notification, engine, session) => {
  const chat = engine !== session.native && session.chats.get(notification.threadId);
  if (!chat) return;
  const state = chat.stateOf(TurnModel);
  state.tokens = notification.params.tokenUsage.last.totalTokens;
  state.countedBy = state.current ?? chat.model;
  state.current = state.next;
};

/** Takes the engine's answer to `turn/settings/update`. */
export function noteMove(chat: Chat, model: string, reply: Reply): void {
  if (reply.read('status') === 'applied') chat.stateOf(TurnModel).next = model;
}

/** By how much this chat's history would overflow `model`, if it is known to. */
export function overflowOn(model: string, chat: Chat, { host }: Session): Overflow | undefined {
  const { tokens, countedBy = chat.model } = chat.stateOf(TurnModel);
  if (!(chat.engine instanceof Executor) || !host.lastConfig || tokens === undefined || !countedBy) return undefined;
  const row = chat.engine.row(model);
  return row && overflow(host.lastConfig, { tokens, model: countedBy }, row);
}

/** By how much a history would overflow the model of this row. Undefined if it fits, or if the row states no window. */
export function overflow(config: Pick<Config, 'providers'>, count: TokenCount, row: Row): Overflow | undefined {
  if (row.context_window == null) return undefined;
  const percent = growthPercent(tokenizerFamily(config, count.model), tokenizerFamily(config, row.slug));
  const needed = Math.ceil((count.tokens * percent) / 100);
  const capacity = Math.floor((row.context_window * (row.effective_context_window_percent ?? USABLE_PERCENT)) / 100);
  return needed > capacity ? { needed, capacity } : undefined;
}

/** Claude makes the most tokens of a text, so its count is an upper bound for the others. */
function growthPercent(from: string, to: string): number {
  if (from === to || from === CLAUDE) return 100;
  return to === CLAUDE ? 170 : 125;
}
