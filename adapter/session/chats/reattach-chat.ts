import type { ThreadResumeParams, ThreadStartResponse } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import type { Session } from '../session.js';
import type { Chat } from './chats.js';
import { pauseGoal } from './environments.js';
import { holdChat } from './follow-chats.js';
import { withoutModel } from './model-choice.js';
import { moveChat } from './move-chat.js';
import { restoringUpdate } from './sticky-settings.js';
import { withoutMemories } from './without-memories.js';
import { currentRoots } from './workspace-roots.js';

/** Opens a chat whose executor has died on the current one, as its client left it. No turn is sent again. */
export async function reattachChat(chat: Chat, session: Session): Promise<Chat> {
  const executor = await session.executors.current();
  // An engine saves nothing of an empty chat.
  if (chat.empty && chat.model) return moveChat(chat, chat.model, executor, session);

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
    const update = restoringUpdate(chat);
    if (update) await executor.call('thread/settings/update', update);
  } catch (error) {
    // Half restored, it could run with wider permissions than the user last gave it.
    chat.engine = lost;
    throw error;
  }
  chat.isReattached = true;
  return holdChat(chat.id, executor, session);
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
    runtimeWorkspaceRoots: currentRoots(chat),
  };
}
