import type { Turn, TurnError } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import { Notification } from '../../wire/messages.js';
import { notificationFrame } from '../../wire/write-frame.js';
import { observe } from '../observers.js';
import type { Session } from '../session.js';
import { forgetChat } from './follow-chats.js';

/** Says for an engine that has died what it can no longer say: its prompts are void, and its turns have failed. */
export function loseEngine(engine: Engine, message: string, session: Session): void {
  const error: TurnError = { message, codexErrorInfo: 'other', additionalDetails: null, misalignment: null };
  session.prompts.withdraw(engine);
  for (const chat of session.chats.heldBy(engine)) {
    const { id: threadId, turnId } = chat;
    chat.status = { type: 'idle' };
    if (turnId !== undefined) {
      const completed = { threadId, turn: failedTurn(turnId, error) };
      observe(new Notification('turn/completed', notificationFrame('turn/completed', completed)), engine, session);
      session.notify('error', { threadId, turnId, error, willRetry: false });
      session.notify('thread/status/changed', { threadId, status: chat.status });
      session.notify('turn/completed', completed);
    }
    if (chat.opening?.ephemeral && !chat.empty) {
      // Its history was in the engine's memory alone.
      forgetChat(chat, session);
      session.notify('thread/closed', { threadId });
    }
  }
}

function failedTurn(id: string, error: TurnError): Turn {
  return {
    id,
    clientTurnId: null,
    rootTurnId: null,
    items: [],
    itemsView: 'notLoaded',
    status: 'failed',
    error,
    startedAt: null,
    completedAt: Math.floor(Date.now() / 1000),
    durationMs: null,
  };
}
