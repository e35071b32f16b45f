import type { ThreadStartParams, ThreadStartResponse } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import { Executor } from '../../host/executor.js';
import type { Reply } from '../../wire/messages.js';
import type { Session } from '../session.js';
import type { Chat } from './chats.js';
import { holdChat } from './follow-chats.js';
import { withChanges } from './sticky-settings.js';
import { noteRoots } from './workspace-roots.js';

/** Records the chat that a start, resume or fork has opened, if it has. */
export function noteOpened(
  reply: Reply,
  opening: ThreadStartParams,
  engine: Engine,
  session: Session,
): Chat | undefined {
  const id = reply.read('thread', 'id');
  if (typeof id !== 'string') return undefined;
  const chat = holdChat(id, engine, session);
  const { environments } = chat.opening ? chat.settings : opening;
  chat.settings = withChanges(chat.settings, { ...(chat.opening && permissionsIn(reply)), environments });
  // A resume may carry a whole history, which is no use once the engine has saved it.
  chat.opening ??= { ...opening, history: undefined } as ThreadStartParams;
  chat.model = reply.read('model') as string;
  chat.provider = reply.read('modelProvider') as string;
  if (engine !== session.native) {
    chat.status = reply.read('thread', 'status') as Chat['status'];
    chat.mode = reply.read('collaborationMode', 'mode') as Chat['mode'];
    noteRoots(chat, reply.read('runtimeWorkspaceRoots') as string[], reply.read('cwd') as string);
  }
  // The gateway finds a saved chat's tools in its rollout.
  if (engine instanceof Executor && opening.ephemeral && opening.dynamicTools) {
    engine.link.declareTools(id, opening.dynamicTools);
  }
  return chat;
}

/** A resume of a loaded chat may change these or be ignored, and only its reply says which. */
function permissionsIn(reply: Reply): Chat['settings'] {
  const { cwd, approvalPolicy, approvalsReviewer, sandbox, activePermissionProfile } =
    reply.result() as ThreadStartResponse;
  const access = activePermissionProfile ? { permissions: activePermissionProfile.id } : { sandboxPolicy: sandbox };
  return { cwd, approvalPolicy, approvalsReviewer, ...access };
}
