import type { ThreadResumeParams, ThreadStartResponse } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import type { Chat } from '../chat/chat.js';
import { withoutMemories, withoutModel } from '../chat/model-choice.js';
import type { Session } from '../core/session.js';
import { pauseGoal } from './environments.js';
import { moveChat } from './move-chat.js';

/** Opens a chat whose executor has died on the current one, as its client left it. No turn is sent again. */
export async function reattachChat(chat: Chat, session: Session): Promise<Chat> {
  const executor = await session.executors.current();
  // An engine saves nothing of an empty chat.
  if (chat.isEmpty && chat.model) return moveChat(chat, chat.model, executor, session);

  const reopened = await reopenChat(chat, executor, session);
  session.host.log('chat_reattached', { threadId: session.ids.clientId(chat.id) });
  return reopened;
}

/** Resumes a chat that is loaded nowhere, and gives it its settings back. `onResumed` runs between the two. */
export async function reopenChat(
  chat: Chat,
  executor: Engine,
  session: Session,
  onResumed?: (resumed: ThreadStartResponse) => void,
): Promise<Chat> {
  const lost = chat.engine;
  try {
    await pauseGoal(chat, executor);
    const resumed = await executor.call<ThreadStartResponse>('thread/resume', resumeParams(chat));
    onResumed?.(resumed);
    const update = chat.restoringUpdate;
    if (update) await executor.call('thread/settings/update', update);
  } catch (error) {
    // Half restored, it could run with wider permissions than the user last gave it.
    chat.loadedBy(lost);
    throw error;
  }
  chat.reopened();
  return session.chats.hold(chat.id, executor);
}

function resumeParams(chat: Chat): ThreadResumeParams {
  const { id, opening = {}, settings } = chat;
  const { baseInstructions, developerInstructions, personality, serviceTier } = opening;
  const { cwd, approvalPolicy, approvalsReviewer, permissions } = { ...opening, ...settings };
  // An active goal goes on at once, so it gets no more than the update that follows will allow.
  const sandbox = settings.sandboxPolicy ? 'read-only' : permissions ? null : opening.sandbox;
  return {
    threadId: id,
    excludeTurns: true,
    config: withoutMemories(withoutModel(opening).config),
    ...{ cwd, approvalPolicy, approvalsReviewer, sandbox, permissions: settings.sandboxPolicy ? null : permissions },
    ...{ baseInstructions, developerInstructions, personality, serviceTier },
    runtimeWorkspaceRoots: chat.roots,
  };
}
