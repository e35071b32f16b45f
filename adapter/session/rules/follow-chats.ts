// Learns from each engine's own notifications which chats it holds. A sub-agent is announced in no other way.

import type { ThreadSettings, ThreadStatus } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import type { Notification } from '../../wire/messages.js';
import type { Chat } from '../chat/chat.js';
import type { Observer, Session } from '../core/session.js';

export const chatStarted: Observer = (notification, engine, session) => {
  held(notification, engine, session);
};

export const statusChanged: Observer = (notification, engine, session) => {
  const status = notification.read('status') as ThreadStatus;
  if (status.type === 'notLoaded') return chatClosed(notification, engine, session);
  held(notification, engine, session)?.noteStatus(status);
};

export const settingsUpdated: Observer = (notification, _engine, session) => {
  const { model, collaborationMode } = notification.read('threadSettings') as ThreadSettings;
  session.chats.get(notification.threadId)?.noteModel(model, collaborationMode?.mode);
};

export const chatClosed: Observer = (notification, engine, session) => {
  const chat = session.chats.get(notification.threadId);
  if (chat?.engine === engine) session.chats.forget(chat);
};

export const turnStarted: Observer = (notification, engine, session) => {
  held(notification, engine, session)?.turnStarted(notification.read('turn', 'id') as string);
};

export const turnCompleted: Observer = (notification, _engine, session) => {
  session.chats.get(notification.threadId)?.turnEnded(notification.read('turn', 'id') as string);
};

function held({ threadId }: Notification, engine: Engine, session: Session): Chat | undefined {
  return threadId === undefined ? undefined : session.chats.hold(threadId, engine);
}
