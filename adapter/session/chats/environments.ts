// An engine does not save where a chat's commands run. Reopened, the chat would run them on this machine.

import type { TurnStartParams } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import { refusal } from '../../wire/rpc-error.js';
import type { Chat } from './chats.js';

export type Selection = Pick<TurnStartParams, 'environments' | 'cwd' | 'runtimeWorkspaceRoots'>;

/** A folder or roots, named without environments, select the default ones. */
export function selectsEnvironments({ environments, cwd, runtimeWorkspaceRoots }: Selection): boolean {
  return (environments ?? cwd ?? runtimeWorkspaceRoots) != null;
}

/** What a turn must add to give a reattached chat its environments back. Older engines take them in no other request. */
export function lostEnvironments(
  { isReattached, settings: { environments } }: Chat,
  turn: Selection,
): Selection | undefined {
  return isReattached && environments && !selectsEnvironments(turn) ? { environments } : undefined;
}

/** An active goal would go on as the chat reopens, before its environments can be selected. */
export async function pauseGoal({ id: threadId, settings }: Chat, executor: Engine): Promise<void> {
  if (!settings.environments) return;
  const before = await executor.ask('thread/goal/get', { threadId });
  if (before.read('goal', 'status') !== 'active') return;
  await executor.call('thread/goal/set', { threadId, status: 'paused' });
}

/** For a request that sets the model to work, and cannot name environments as a turn can. */
export function requireEnvironments({ engine, isReattached, settings }: Chat): void {
  if (!settings.environments || (engine.isOpen && !isReattached)) return;
  throw refusal(
    'engineStopped',
    "This chat's engine has stopped since its last turn. Send a message first, which selects its environments again.",
  );
}
