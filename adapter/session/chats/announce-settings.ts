import type { ThreadSettings, ThreadStartResponse } from '#protocol/v2';
import type { Session } from '../session.js';
import { awaitSettings } from './await-settings.js';
import type { Chat } from './chats.js';

/**
 * A chat that has just changed sides is on its new model already. Its engine then finds nothing to change in the
 * client's update and stays silent, while the client waits to hear of the change.
 */
export async function announceSettings(chat: Chat, update: Chat['settings'], session: Session): Promise<void> {
  await awaitSettings(chat, update);
  const threadSettings = chat.unannounced;
  chat.unannounced = undefined;
  if (threadSettings) session.notify('thread/settings/updated', { threadId: chat.id, threadSettings });
}

export function settingsAtStart(started: ThreadStartResponse): ThreadSettings {
  const { disabledPluginIds, cwd, approvalPolicy, approvalsReviewer, activePermissionProfile, multiAgentMode } =
    started;
  const { model, modelProvider, serviceTier, reasoningEffort: effort } = started;
  return {
    ...{ disabledPluginIds, cwd, environments: started.thread.environments, approvalPolicy, approvalsReviewer },
    ...{ sandboxPolicy: started.sandbox, activePermissionProfile, model, modelProvider, serviceTier, effort },
    summary: null,
    collaborationMode: { mode: 'default', settings: { model, reasoning_effort: effort, developer_instructions: null } },
    multiAgentMode,
    personality: null,
  };
}
