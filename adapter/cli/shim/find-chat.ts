import type { Thread, ThreadListParams, ThreadListResponse, ThreadReadResponse, ThreadSourceKind } from '#protocol/v2';
import { errorMessage } from '../../base/errors.js';
import { hasOption } from '../../engines/codex-arguments.js';
import type { Call } from '../../engines/engine-client.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import { NO_SUCH_CHAT } from '../../wire/rpc-error.js';
import { workingFolder } from './command-settings.js';
import type { CodexCommand } from './read-command.js';

export const CHAT_ID = /^(urn:uuid:|\{)?([\da-f]{4}-?){8}\}?$/i;

const EVERY_SOURCE: ThreadSourceKind[] = ['cli', 'vscode', 'exec', 'appServer', 'subAgent', 'unknown'];

/** The saved chat with this id or name, whatever its provider. */
export async function chatCalled(word: string, command: CodexCommand, call: Call): Promise<Thread | undefined> {
  if (CHAT_ID.test(word)) {
    return call<ThreadReadResponse>('thread/read', { threadId: word }).then(
      ({ thread }) => thread,
      // Any other failure must not make a gateway chat pass for a native one.
      (error: Error) => (NO_SUCH_CHAT.test(errorMessage(error)) ? undefined : Promise.reject(error)),
    );
  }
  // Only `exec resume` keeps to the folder.
  const isAnywhere = command.door !== 'exec' || command.action === 'fork' || hasOption(command.parsed, '--all');
  const cwd = isAnywhere ? null : workingFolder(command.parsed);
  const found = await firstNamed(word, { modelProviders: [], cwd }, call);
  // Codex may count a chat to another folder than its list does, and would then go on with it natively.
  return found ?? (isAnywhere ? undefined : firstNamed(word, { modelProviders: [PROVIDER_ID] }, call));
}

/** The chat of these providers that `--last` would take. With no `--last`, the newest that the client's picker can offer. */
export async function lastChat(
  modelProviders: string[],
  { door, parsed }: CodexCommand,
  call: Call,
): Promise<Thread | undefined> {
  const isLast = hasOption(parsed, '--last');
  const cwd = isLast && !hasOption(parsed, '--all') ? workingFolder(parsed) : null;
  const isInteractive = door === 'terminal' && !hasOption(parsed, '--include-non-interactive');
  return (await newestFirst({ modelProviders, cwd, limit: 1, ...(isInteractive && { sourceKinds: null }) }, call))
    .data[0];
}

async function firstNamed(word: string, filter: ThreadListParams, call: Call): Promise<Thread | undefined> {
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page: ThreadListResponse = await newestFirst({ ...filter, cursor, limit: 100 }, call);
    // Codex also takes a chat's first message for its name.
    const thread = page.data.find(({ name, preview }) => name === word || preview.trim() === word);
    if (thread) return thread;
    cursor = page.nextCursor;
  }
  return undefined;
}

function newestFirst(params: ThreadListParams, call: Call): Promise<ThreadListResponse> {
  return call('thread/list', { sortKey: 'updated_at', sourceKinds: EVERY_SOURCE, ...params });
}
