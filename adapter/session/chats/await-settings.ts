import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ThreadSettings } from '#protocol/v2';
import type { Chat } from './chats.js';

const LONGEST_WAIT_MS = 5000;

/**
 * Waits for what the engine has to say of an update to a chat that has changed sides. It replies before it applies
 * one, and then announces it only if something changed. A busy engine can answer later requests first.
 */
export async function awaitSettings(chat: Chat, update: Chat['settings'] = {}): Promise<void> {
  if (chat.unannounced && surelyChanges(update, chat.unannounced)) {
    const heard = new Promise<void>((resolve) => (chat.onSettings = resolve));
    await Promise.race([heard, delay(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }
  await chat.engine.ask('thread/read', { threadId: chat.id });
}

function surelyChanges(update: Chat['settings'], now: ThreadSettings): boolean {
  const { collaborationMode: mode, effort, approvalPolicy, approvalsReviewer, sandboxPolicy } = update;
  return [
    [mode ? mode.settings?.reasoning_effort : effort, now.effort],
    [mode?.mode, now.collaborationMode.mode],
    [approvalPolicy, now.approvalPolicy],
    [approvalsReviewer, now.approvalsReviewer],
    [sandboxPolicy?.type, now.sandboxPolicy.type],
  ].some(([wanted, held]) => wanted != null && !isDeepStrictEqual(wanted, held));
}
