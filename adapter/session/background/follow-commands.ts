// The engine tells the client when a command ends after its turn, but not the model, which may be waiting for it.

import type { ItemCompletedNotification, ItemStartedNotification } from '#protocol/v2';
import { BoundedMap } from '../../base/bounded-map.js';
import type { Engine } from '../../engines/engine.js';
import type { Notification } from '../../wire/messages.js';
import type { Chat } from '../chats/chats.js';
import { perChat } from '../chats/per-chat.js';
import type { Observer } from '../observers.js';
import type { Session } from '../session.js';
import type { Command } from './receipt-text.js';
import { sendReceipt } from './send-receipt.js';

/** More than the engine keeps running for one chat. */
const MAX_COMMANDS = 256;

/** By process id: null while a command runs, and its item once it has ended after its turn. */
const commands = perChat(() => new BoundedMap<string | null, Command | null>(MAX_COMMANDS));

export const commandStarted: Observer<ItemStartedNotification> = (notification, engine, session) => {
  const chat = watchedChat(notification, engine, session);
  if (!chat) return;
  const { item, turnId } = notification.params;
  if (item.type === 'commandExecution' && turnId === chat.turnId) commands(chat).set(item.processId, null);
};

export const commandEnded: Observer<ItemCompletedNotification> = (notification, engine, session) => {
  const chat = watchedChat(notification, engine, session);
  if (!chat) return;
  const { item, turnId } = notification.params;
  if (item.type !== 'commandExecution' || !commands(chat).delete(item.processId) || turnId === chat.turnId) return;
  commands(chat).set(item.processId, item);
  reportIfIdle(chat, session);
};

export const reportCommands: Observer = (notification, engine, session) => {
  const chat = watchedChat(notification, engine, session);
  if (!chat) return;
  // After an interrupt or a failure, what happens next is the user's to say.
  if (notification.read('turn', 'status') === 'completed') reportIfIdle(chat, session);
  else commands(chat).clear();
};

function watchedChat(notification: Notification, engine: Engine, session: Session): Chat | undefined {
  const isWatched = engine !== session.native && session.host.lastConfig?.backgroundReceipts;
  return isWatched ? session.chats.get(notification.threadId) : undefined;
}

function reportIfIdle(chat: Chat, session: Session): void {
  if (chat.turnId !== undefined) return;
  const ended = [...commands(chat).values()].filter((command) => command !== null);
  for (const { processId } of ended) commands(chat).delete(processId);
  if (ended.length > 0 && chat.mode !== 'plan') void sendReceipt(chat, ended, session);
}
