// The engine tells the client when a command ends after its turn, but not the model, which may be waiting for it.

import type {
  ItemCompletedNotification,
  ItemStartedNotification,
  ThreadBackgroundTerminalsTerminateResponse,
  ThreadItem,
} from '#protocol/v2';
import { BoundedMap } from '../../base/bounded-map.js';
import { errorMessage } from '../../base/errors.js';
import type { Engine } from '../../engines/engine.js';
import type { Notification } from '../../wire/messages.js';
import type { Chat } from '../chat/chat.js';
import { gatewayThread } from '../core/look-up.js';
import type { Observer, Session } from '../core/session.js';
import { claimTurn } from './own-turns.js';

/** More than the engine keeps running for one chat. */
const MAX_COMMANDS = 256;

/** About as much as the engine shows a model of one command's output. The end is kept, since verdicts come last. */
const MAX_OUTPUT_LENGTH = 16_000;
const MAX_COMMAND_LENGTH = 1000;

type Command = Extract<ThreadItem, { type: 'commandExecution' }>;

class Commands {
  /** By process id: null while a command runs, and its item once it has ended after its turn. */
  readonly byProcess = new BoundedMap<string | null, Command | null>(MAX_COMMANDS);
}

const commands = (chat: Chat): Commands['byProcess'] => chat.stateOf(Commands).byProcess;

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
  if (ended.length > 0 && chat.mode !== 'plan') void sendNotice(chat, ended, session);
}

/** Starts one turn that tells the model of the results that it has not collected. It overrides no setting of the chat. */
async function sendNotice(chat: Chat, ended: Command[], session: Session): Promise<void> {
  const threadId = session.ids.clientId(chat.id);
  try {
    // A sub-agent works when its parent says so.
    if ((await gatewayThread(chat.id, session))?.parentThreadId !== null) return;
    const taken = await Promise.all(ended.map((command) => takeResult(chat, command)));
    const reports = ended.filter((_, index) => taken[index]).map(exitNotice);
    if (reports.length === 0) return;

    const toolOutput = { name: 'background_command', namespace: null, output: reports.join('\n\n') };
    (await chat.engine.ask('turn/start', { threadId: chat.id, input: [], toolOutput }, claimTurn(chat))).result();
    session.host.log('background_receipt_sent', { threadId, commands: reports.length });
  } catch (error) {
    session.host.log('background_receipt_failed', { threadId, error: errorMessage(error) });
  }
}

/**
 * Whether the result was still waiting. The engine keeps an ended command until the model collects it or the user stops
 * it, and announces neither, but it does say whether there was one left to close.
 */
async function takeResult({ id: threadId, engine }: Chat, { processId }: Command): Promise<boolean> {
  if (processId === null) return false;
  const { terminated }: ThreadBackgroundTerminalsTerminateResponse = await engine.call(
    'thread/backgroundTerminals/terminate',
    { threadId, processId },
  );
  return terminated;
}

/** What the model is told of a command that ended after its turn. */
export function exitNotice({ command, processId, exitCode, aggregatedOutput }: Command): string {
  const output = aggregatedOutput ?? '';
  const ending = exitCode === null ? 'has ended' : `exited with code ${exitCode}`;
  return [
    `A command that you left running, with session ID ${processId}, ${ending}. Its session is closed.`,
    `Command: ${wholeCharacters(command.slice(0, MAX_COMMAND_LENGTH))}`,
    output.length > MAX_OUTPUT_LENGTH ? 'End of the output:' : 'Output:',
    wholeCharacters(output.slice(-MAX_OUTPUT_LENGTH)),
  ].join('\n');
}

/** The engine does not answer a request that holds half of a surrogate pair. */
const wholeCharacters = (text: string): string => text.toWellFormed();
