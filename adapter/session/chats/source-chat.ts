import type { ClientRequest } from '../../wire/messages.js';
import type { Session } from '../session.js';

/** The first id in a file's name. After `thread/revert` there is a second, which is the file's own. */
const ROLLOUT = /([\da-f]{8}-[\da-f-]{27})[^/]*\.jsonl[^/]*$/;

/** The chat that a resume or a fork reads. A path wins over the id, and holds the id of its own chat. */
export function sourceChat(request: ClientRequest<{ path?: string | null }>, { ids }: Session): string | undefined {
  const inPath = ROLLOUT.exec(request.params.path ?? '')?.[1];
  if (inPath === undefined) return request.threadId;

  // The client may hold the path that a chat had before it changed sides, where nothing was ever written.
  const { threadId } = request;
  const hasMoved = threadId !== undefined && ids.clientId(threadId) !== threadId;
  if (!hasMoved || inPath === threadId) return inPath;
  request.patch({ path: null });
  return threadId;
}
