import type { Turn, TurnError } from '#protocol/v2';
import { forgiving } from '../base/errors.js';
import type { Engine } from '../engines/engine.js';
import { Executor } from '../host/executor.js';
import { Notification } from '../wire/messages.js';
import { notificationFrame } from '../wire/write-frame.js';
import type { Session } from './core/session.js';
import { observe } from './observers.js';

/** A session goes on without an executor, and ends without its native engine. */
export function engineClosed(engine: Engine, reason: string, session: Session): void {
  if (engine instanceof Executor) {
    if (!session.executors.remove(engine) || session.isClosing) return;
    session.host.log('executor_lost', { generation: engine.catalog.digest });
    return loseEngine(engine, `The executor ${reason}. Send your message again to go on.`, session);
  }
  if (!session.isClosing) {
    // The turns of a shared executor go on without us.
    for (const lost of [engine, ...session.executors.live.filter(({ link }) => link.name === undefined)])
      forgiving("an engine's end", () => loseEngine(lost, `The Codex engine ${reason}.`, session));
  }
  session.end();
}

/** Says for an engine that has died what it can no longer say: its prompts are void, and its turns have failed. */
function loseEngine(engine: Engine, message: string, session: Session): void {
  const error: TurnError = { message, codexErrorInfo: 'other', additionalDetails: null, misalignment: null };
  session.prompts.withdraw(engine);
  for (const chat of session.chats.heldBy(engine)) {
    const { id: threadId, turnId } = chat;
    chat.noteStatus({ type: 'idle' });
    if (turnId !== undefined) {
      const completed = { threadId, turn: failedTurn(turnId, error) };
      observe(new Notification('turn/completed', notificationFrame('turn/completed', completed)), engine, session);
      session.notify('error', { threadId, turnId, error, willRetry: false });
      session.notify('thread/status/changed', { threadId, status: { type: 'idle' } });
      session.notify('turn/completed', completed);
    }
    if (chat.opening?.ephemeral && !chat.isEmpty) {
      // Its history was in the engine's memory alone.
      session.chats.forget(chat);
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
