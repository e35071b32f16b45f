// Learns from each engine's own notifications which chats it holds. A sub-agent is announced in no other way.

import type { ThreadSettings, ThreadStatus } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import type { Notification } from '../../wire/messages.js';
import type { Observer } from '../observers.js';
import type { Session } from '../session.js';
import type { Chat } from './chats.js';

export const chatStarted: Observer = (notification, engine, session) => {
  held(notification, engine, session);
};

export const statusChanged: Observer = (notification, engine, session) => {
  const status = notification.read('status') as ThreadStatus;
  if (status.type === 'notLoaded') return chatClosed(notification, engine, session);
  const chat = held(notification, engine, session);
  if (chat) chat.status = status;
};

export const settingsUpdated: Observer = (notification, _engine, session) => {
  const chat = session.chats.get(notification.threadId);
  if (!chat) return;
  const settings = notification.read('threadSettings') as ThreadSettings;
  chat.model = settings.model;
  chat.mode = settings.collaborationMode.mode;
  chat.unannounced = chat.isRestoring ? settings : undefined;
  if (chat.isRestoring) notification.drop();
  chat.onSettings?.();
};

export const chatClosed: Observer = (notification, engine, session) => {
  const chat = session.chats.get(notification.threadId);
  if (chat?.engine === engine) forgetChat(chat, session);
};

export const turnStarted: Observer = (notification, engine, session) => {
  const chat = held(notification, engine, session);
  if (!chat) return;
  chat.turnId = notification.read('turn', 'id') as string;
  chat.empty = undefined;
};

export const turnCompleted: Observer = (notification, _engine, session) => {
  const chat = session.chats.get(notification.threadId);
  if (!chat) return;
  chat.endedTurnId = notification.read('turn', 'id') as string;
  if (chat.turnId === chat.endedTurnId) chat.turnId = undefined;
};

export function holdChat(id: string, engine: Engine, session: Session): Chat {
  session.ids.noteHeld(id, engine);
  return session.chats.hold(id, engine);
}

export function forgetChat({ id }: Chat, session: Session): void {
  session.chats.forget(id);
  session.host.clientTools.delete(id);
  session.executors.retireIdle();
}

function held({ threadId }: Notification, engine: Engine, session: Session): Chat | undefined {
  return threadId === undefined ? undefined : holdChat(threadId, engine, session);
}
