import { forgiving } from '../base/errors.js';
import type { Engine } from '../engines/engine.js';
import type { Notification, NotificationMethod, NotificationParams } from '../wire/messages.js';
import { commandEnded, commandStarted, reportCommands } from './background/follow-commands.js';
import {
  chatClosed,
  chatStarted,
  settingsUpdated,
  statusChanged,
  turnCompleted,
  turnStarted,
} from './chats/follow-chats.js';
import { chatDeleted, serverChanged } from './chats/former-self.js';
import { searchProgressed } from './listing/live-status.js';
import type { Session } from './session.js';
import { followGoal } from './switching/own-turns.js';
import { noteTokens, noteTurnModel } from './switching/turn-model.js';

/** Sees a notification of any engine before the client does, and may patch or drop it. */
export type Observer<Params = object> = (notification: Notification<Params>, engine: Engine, session: Session) => void;

/** Executors send these even if the client has opted out of them. Streamed fragments cannot be observed. */
export const OBSERVERS: { [M in NotificationMethod]?: Observer<NotificationParams<M>>[] } = {
  'thread/started': [chatStarted],
  'thread/status/changed': [statusChanged],
  'thread/settings/updated': [settingsUpdated],
  'thread/closed': [chatClosed],
  'thread/deleted': [chatDeleted],
  'mcpServer/startupStatus/updated': [serverChanged],
  'turn/started': [turnStarted, noteTurnModel],
  'turn/completed': [turnCompleted, reportCommands],
  'item/started': [commandStarted],
  'item/completed': [commandEnded],
  'thread/tokenUsage/updated': [noteTokens],
  'thread/goal/updated': [followGoal],
  'thread/goal/cleared': [followGoal],
  'thread/search/partial': [searchProgressed],
  'serverRequest/resolved': [(notification, engine, session) => session.prompts.resolved(notification, engine)],
};

export function observe(notification: Notification, engine: Engine, session: Session): void {
  if (!Object.hasOwn(OBSERVERS, notification.method)) return;
  for (const observer of OBSERVERS[notification.method as NotificationMethod] as Observer[]) {
    forgiving(notification.method, () => observer(notification, engine, session));
  }
}
