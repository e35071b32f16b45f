import type { Engine } from '../../engines/engine.js';
import { refusal } from '../../wire/rpc-error.js';
import type { Chat } from '../chat/chat.js';
import { type Selection, selectsEnvironments } from '../chat/sticky-settings.js';

// An engine does not save where a chat's commands run. Reopened, the chat would run them on this machine.

/** What a turn must add to give a reattached chat its environments back. Older engines take them in no other request. */
export function restoredEnvironments({ lostEnvironments: environments }: Chat, turn: Selection): Selection | undefined {
  return environments && !selectsEnvironments(turn) ? { environments } : undefined;
}

/** An active goal would go on as the chat reopens, before its environments can be selected. */
export async function pauseGoal({ id: threadId, settings }: Chat, executor: Engine): Promise<void> {
  if (!settings.environments) return;
  const before = await executor.ask('thread/goal/get', { threadId });
  if (before.read('goal', 'status') !== 'active') return;
  await executor.call('thread/goal/set', { threadId, status: 'paused' });
}

/** For a request that sets the model to work, and cannot name environments as a turn can. */
export function requireEnvironments({ lostEnvironments }: Chat): void {
  if (!lostEnvironments) return;
  throw refusal(
    'engineStopped',
    "This chat's engine has stopped since its last turn. Send a message first, which selects its environments again.",
  );
}
