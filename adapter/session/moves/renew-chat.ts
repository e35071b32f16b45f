// An executor's catalog never changes, so a chat that asks for a newer alias has to be reopened on a newer executor.
// Each step leaves the saved chat whole and in its place, so a crash between two of them costs nothing.

import { setTimeout as delay } from 'node:timers/promises';
import type { Thread, ThreadLoadedListResponse, ThreadReadResponse, Turn } from '#protocol/v2';
import { errorMessage } from '../../base/errors.js';
import type { Engine } from '../../engines/engine.js';
import { refusal } from '../../wire/rpc-error.js';
import type { Chat } from '../chat/chat.js';
import type { Session } from '../core/session.js';
import { awaitSettings, oweSettings } from './announce-settings.js';
import { despiteFormerServers, grace, noteFormerSelf } from './former-self.js';
import { reopenChat } from './reattach-chat.js';
import { followRunningTurn, LAST_TURN } from './rejoin-chats.js';

const NOTE = 'echo Lockstep is reloading this chat for a new model';
const LONGEST_WAIT_MS = 10_000;
const POLL_MS = 20;

const IN_USE = 'Another client has the chat open. Close it there and pick the model again, or fork the chat onto it.';
const RUNNING = 'A turn is running. Let it end or stop it, then pick the model again.';

interface Move {
  from: Engine;
  to: Engine;
  /** Settles when the MCP servers that the chat had at first have ended. */
  vacated: Promise<void>;
}

/** Reopens an idle chat on the newest executor, unheard by its client. Otherwise it stays, and the refusal says why. */
export async function renewChat(chat: Chat, model: string, session: Session): Promise<Chat> {
  const old = chat.engine;
  let obstacle: string | undefined;
  try {
    const target = await session.executors.current();
    const subAgents = await subAgentsOf(chat);
    obstacle = (await obstacleTo(chat, subAgents)) ?? (await move(chat, subAgents, target, session));
    if (!obstacle) await Promise.all(subAgents.map(({ id }) => dismiss(id, old)));
  } catch (error) {
    obstacle = `That failed. Pick the model again, or fork the chat onto it. The cause: ${errorMessage(error)}`;
  }
  if (obstacle) {
    const need = `${model} was added to the config after this chat was opened, so the chat has to be reloaded.`;
    throw refusal('modelUnavailable', `${need} ${obstacle}`);
  }
  session.host.log('chat_renewed', { threadId: session.ids.clientId(chat.id), model });
  session.executors.retireIdle();
  return chat;
}

/** What unloading the chat would cut short, or what reopening it would set going on its old model. */
async function obstacleTo(chat: Chat, subAgents: Thread[]): Promise<string | undefined> {
  const { id: threadId, engine } = chat;
  const thread = await read(threadId, engine);
  if (thread.ephemeral) return 'It is not saved, so that would lose it. Start a new chat on the model.';
  if (thread.parentThreadId) return 'It is a sub-agent. Pick the model in its parent, and ask for a new sub-agent.';
  if (!chat.opening) return 'This client has not opened the chat. Open it, then pick the model again.';
  if ((await engine.ask('thread/goal/get', { threadId })).read('goal', 'status') === 'active')
    return 'Its goal is active. Pause the goal, then pick the model again.';
  if (thread.status.type === 'active' || chat.turnId !== undefined) return RUNNING;
  if (subAgents.some(({ status }) => status.type === 'active'))
    return 'One of its sub-agents is working. Let it end or stop it, then pick the model again.';
  for (const { id } of [thread, ...subAgents]) {
    const { data } = await engine.call<{ data: unknown[] }>('thread/backgroundTerminals/list', { threadId: id });
    if (data.length > 0) return 'A background command is running. Let it end or stop it, then pick the model again.';
  }
  const queued = (await engine.ask('thread/queue/list', { threadId })).read('data') as unknown[] | undefined;
  return queued?.length ? 'It has queued messages. Remove them, then pick the model again.' : undefined;
}

/** Those that are loaded. At any depth, they share their root's session. */
async function subAgentsOf({ id, engine }: Chat): Promise<Thread[]> {
  const { sessionId } = await read(id, engine);
  const { data } = await engine.call<ThreadLoadedListResponse>('thread/loaded/list', {});
  const replies = await Promise.all(data.map((threadId) => engine.ask('thread/read', { threadId })));
  const threads = replies.flatMap((reply) => (reply.read('thread') as Thread | undefined) ?? []);
  return threads.filter((thread) => thread.parentThreadId && thread.sessionId === sessionId);
}

/** Gives the obstacle, if the old executor keeps the chat. */
async function move(chat: Chat, subAgents: Thread[], target: Engine, session: Session): Promise<string | undefined> {
  const { id: threadId, engine: old, opening = {} } = chat;
  session.chats.hide(threadId, old);
  try {
    // Another client may have narrowed its permissions, and only the engine knows.
    const held = await old.ask('thread/resume', { threadId, excludeTurns: true });
    held.result();
    session.chats.open(held, opening, old);
    const mayHaveMail = subAgents.some(({ canAcceptDirectInput }) => !canAcceptDirectInput);
    if (chat.status?.type === 'systemError' || mayHaveMail) await runNote(chat);
    if (!(await unload(threadId, old))) {
      chat.noteStatus((await read(threadId, old)).status);
      if (chat.status?.type !== 'active') return IN_USE;
      followRunningTurn(chat);
      return RUNNING;
    }
    const vacated = grace();
    await reopen(chat, { from: old, to: target, vacated }, session).catch(async (error: unknown) => {
      await putBack(chat, { from: target, to: old, vacated }, session);
      throw error;
    });
    return undefined;
  } finally {
    // Notifications trail the replies that cause them.
    await old.ask('thread/read', { threadId });
    session.chats.reveal(threadId);
  }
}

/**
 * An engine keeps a chat locked for a minute after its last client has left. But it unloads an idle one at once to
 * apply a resume's config, and this config is one that it cannot load again. It ignores the config of a chat that is
 * busy or has another client, and we are then subscribed as before.
 */
async function unload(threadId: string, engine: Engine): Promise<boolean> {
  await engine.ask('thread/unsubscribe', { threadId });
  const params = { threadId, excludeTurns: true, config: { model_context_window: 'unload' } };
  if ((await engine.ask('thread/resume', params)).ok) return false;
  // With no delay in config.toml it is unloading by itself. If it is not, the next resume fails on the lock.
  await until(async () => !engine.isOpen || (await read(threadId, engine)).status.type === 'notLoaded').catch(() => {});
  return true;
}

/**
 * Only a turn makes a failed chat idle, or saves what v2 sub-agents have reported since the last one. A shell command
 * is a turn that asks no model. Reverting it would give the chat a new file, and its client a stale path.
 */
async function runNote({ id: threadId, engine }: Chat): Promise<void> {
  const lastTurn = async (): Promise<Turn | undefined> =>
    (await engine.call<{ data: Turn[] }>('thread/turns/list', { threadId, ...LAST_TURN })).data[0];
  const before = await lastTurn();
  await engine.call('thread/shellCommand', { threadId, command: NOTE });
  await until(async () => {
    const turn = await lastTurn();
    const hasEnded = turn?.id !== before?.id && turn?.status === 'completed';
    return hasEnded && (await read(threadId, engine)).status.type === 'idle';
  });
}

async function reopen(chat: Chat, { from, to, vacated }: Move, session: Session): Promise<void> {
  const { model } = chat;
  session.chats.hide(chat.id, from);
  chat.beginMove();
  const former = { isDeleted: true, vacated };
  noteFormerSelf(chat, former);
  const resume = (): Promise<Chat> => reopenChat(chat, to, session, (resumed) => oweSettings(chat, resumed));
  try {
    await despiteFormerServers(former, resume);
    await awaitSettings(chat, chat.restoringUpdate);
    chat.noteStatus({ type: 'idle' });
  } finally {
    chat.noteModel(model);
    chat.endMove();
    oweSettings(chat, undefined);
  }
}

async function putBack(chat: Chat, { from, to, vacated }: Move, session: Session): Promise<void> {
  const threadId = chat.id;
  session.chats.hide(threadId, from);
  await dismiss(threadId, from);
  try {
    await reopen(chat, { from, to, vacated }, session);
  } catch {
    // The chat of an executor that has died is attached again when it is next needed.
    if (!to.isOpen) return;
    // Half restored, it must run nowhere. Its client opens it again as it does any closed chat.
    session.chats.hide(threadId, to);
    await dismiss(threadId, to);
    session.chats.forget(chat);
    session.notify('thread/status/changed', { threadId, status: { type: 'notLoaded' } });
    session.notify('thread/closed', { threadId });
  }
}

/** Frees a chat for another executor: now if the engine will, or else after its usual delay. */
async function dismiss(threadId: string, engine: Engine): Promise<void> {
  if (!(await unload(threadId, engine))) await engine.ask('thread/unsubscribe', { threadId });
}

async function read(threadId: string, engine: Engine): Promise<Thread> {
  return (await engine.call<ThreadReadResponse>('thread/read', { threadId })).thread;
}

/** The chat's notifications are hidden meanwhile, from our own observers too. */
async function until(isDone: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (!(await isDone())) {
    if (performance.now() > deadline) throw new Error('The executor did not let go of the chat in time.');
    await delay(POLL_MS);
  }
}
