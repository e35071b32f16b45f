import type { ThreadLoadedListResponse, ThreadReadResponse, ThreadTurnsListResponse } from '#protocol/v2';
import type { RunningExecutor } from '../../host/executor-source.js';
import type { Reply } from '../../wire/messages.js';
import type { Chat } from '../chat/chat.js';
import type { Session } from '../core/session.js';

/** Has `thread/turns/list` give the last turn alone. */
export const LAST_TURN = { limit: 1, sortDirection: 'desc', itemsView: 'notLoaded' } as const;

/** Finds the chats that shared executors hold for other or earlier connections. An executor that ends meanwhile holds none. */
export async function rejoinChats(session: Session): Promise<void> {
  const running = await session.host.executorSource.running();
  await Promise.allSettled(running.map((shared) => rejoin(shared, session)));
  if (running.length > 0) session.executors.retireIdle();
}

/** Learns of a turn that began before this connection, so that it ends for the client if its engine dies. */
export function followRunningTurn(chat: Chat): void {
  if (chat.turnId !== undefined) return;
  void chat.engine.ask<ThreadTurnsListResponse>('thread/turns/list', { threadId: chat.id, ...LAST_TURN }, (reply) => {
    const [turn] = reply.ok ? reply.result().data : [];
    if (turn?.status === 'inProgress') chat.turnFound(turn.id);
  });
}

async function rejoin({ name, join }: RunningExecutor, session: Session): Promise<void> {
  const { executors, chats } = session;
  const executor = await (executors.named(name) ??
    join().then(({ catalog, link }) => executors.connect(catalog, link)));
  const { data } = await executor.call<ThreadLoadedListResponse>('thread/loaded/list', {});
  const note = (reply: Reply<ThreadReadResponse>): void => {
    const thread = reply.ok ? reply.result().thread : undefined;
    if (!thread || thread.status.type === 'notLoaded' || chats.isHidden(thread.id)) return;
    if ((chats.holder(thread.id) ?? executor) === executor) chats.hold(thread.id, executor).noteStatus(thread.status);
  };
  // Each reply is noted as it comes, so that a notification behind it has the last word.
  await Promise.all(data.map((threadId) => executor.ask('thread/read', { threadId }, note)));
}
