import type { ConfigReadResponse, Thread } from '#protocol/v2';
import { PROVIDER_ID } from '../../host/executor-command.js';
import type { ClientRequest } from '../../wire/messages.js';
import { invalidRequest, NO_SUCH_CHAT } from '../../wire/rpc-error.js';
import type { Session } from './session.js';

// What the engines know and a session does not: whose a saved chat is, and what the user's config.toml says.

/** The first id in a file's name. After `thread/revert` there is a second, which is the file's own. */
const ROLLOUT = /([\da-f]{8}-[\da-f-]{27})[^/]*\.jsonl[^/]*$/;

/** The chat that a resume or a fork reads. A path wins over the id, and holds the id of its own chat. */
export function sourceChat(request: ClientRequest<{ path?: string | null }>, { ids }: Session): string | undefined {
  const inPath = ROLLOUT.exec(request.params.path ?? '')?.[1];
  if (inPath === undefined) return request.threadId;

  // The client may hold the path that a chat had before it changed kind, where nothing was ever written.
  const { threadId } = request;
  const hasMoved = threadId !== undefined && ids.clientId(threadId) !== threadId;
  if (!hasMoved || inPath === threadId) return inPath;
  request.patch({ path: null });
  return threadId;
}

/** A chat's metadata, if it is a gateway chat. Asking starts no executor. */
export async function gatewayThread(threadId: string | undefined, session: Session): Promise<Thread | undefined> {
  const holder = session.chats.holder(threadId);
  if (threadId === undefined || holder === session.native) return undefined;
  const reply = await (holder ?? session.native).ask('thread/read', { threadId });
  // An executor that fails to answer must not make its chat pass for a native one, which would be forked onto OpenAI.
  if (holder && !reply.ok) reply.result();
  const thread = reply.read('thread') as Thread | undefined;
  return thread?.modelProvider === PROVIDER_ID ? thread : undefined;
}

/** For a chat that is not a gateway chat, and so would be taken for a native one. */
export async function refuseMissingChat(threadId: string | undefined, session: Session): Promise<void> {
  const reply = await session.native.ask('thread/read', { threadId: threadId ?? '' });
  if (reply.ok) return;
  if (!NO_SUCH_CHAT.test(reply.bytes.toString())) reply.result();
  // Clients know a missing chat by the engine's own words for it.
  throw invalidRequest(`no rollout found for thread id ${threadId}. This chat does not exist. Start a new one.`);
}

/** The native engine's config as it applies in `cwd`. Undefined if the engine cannot read it. */
export async function nativeSettings(
  cwd: string | null | undefined,
  { native }: Session,
): Promise<ConfigReadResponse | undefined> {
  const reply = await native.ask<ConfigReadResponse>('config/read', { cwd: cwd ?? null });
  return reply.ok ? reply.result() : undefined;
}

/** The effort in the user's `config.toml`, as it applies in `cwd`. */
export async function configuredEffort(cwd: string | null | undefined, session: Session): Promise<string | undefined> {
  return (await nativeSettings(cwd, session))?.config.model_reasoning_effort ?? undefined;
}
