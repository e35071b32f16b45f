import type { ClientRequest } from '#protocol';
import { awakeTimeout } from '../base/awake-timeout.js';
import { UserError } from '../base/errors.js';
import { parseObject } from '../base/json.js';
import { eachFrame, type FrameChannel } from '../wire/frame-channel.js';
import { requestFrame } from '../wire/write-frame.js';
import type { EngineCommand } from './engine-command.js';
import { StdioEngine } from './stdio-engine.js';

const TIMEOUT_MS = 30_000;

export type Call = <Result>(method: ClientRequest['method'], params: ClientRequest['params']) => Promise<Result>;

interface Answer {
  id?: unknown;
  method?: string;
  result?: unknown;
  error?: { message: string };
}

/** An engine that is only asked about files and chats. It needs neither the login nor the plugins, which it would refresh. */
export function signedOutServer(engine: string, flags: string[] = []): EngineCommand {
  const settings = ['-c', 'cli_auth_credentials_store="ephemeral"', '-c', 'features.plugins=false'];
  return { engine, args: [...flags, ...settings, 'app-server'], quiet: true };
}

/** Starts an `app-server`, is its client for the length of `use`, and stops it. */
export async function askAppServer<T>(command: EngineCommand, use: (call: Call) => Promise<T>): Promise<T> {
  return asClientOf(await StdioEngine.start(command), use);
}

/** Is an engine's client for the length of `use`, for commands that need an answer or two. Closes the channel. */
export async function asClientOf<T>(channel: FrameChannel, use: (call: Call) => Promise<T>): Promise<T> {
  const waiting = new Map<unknown, (answer: Answer) => void>();
  const closed = new Promise<Answer>((resolve) => {
    channel.open({
      maxFrameBytes: () => 2 ** 28,
      frames(frames) {
        for (const frame of eachFrame(frames)) {
          const answer: Answer = parseObject(frame.toString()) ?? {};
          if (answer.method === undefined) waiting.get(answer.id)?.(answer);
        }
      },
      oversized: () => {},
      drained: () => {},
      closed: (reason) => resolve({ error: { message: `it ${reason}` } }),
    });
  });

  let lastId = 0;
  const call: Call = async (method, params) => {
    const id = ++lastId;
    const answered = new Promise<Answer>((resolve) => waiting.set(id, resolve));
    const cancel = awakeTimeout(() => waiting.get(id)?.({ error: { message: 'it gave no answer' } }), TIMEOUT_MS);
    channel.send(requestFrame(String(id), method, params));
    const { result, error } = await Promise.race([answered, closed]);
    cancel();
    waiting.delete(id);
    if (error) throw new UserError(`Codex failed at ${method}: ${error.message}`);
    return result as never;
  };

  try {
    await call('initialize', { clientInfo: { name: 'lockstep', title: null, version: '1' }, capabilities: null });
    return await use(call);
  } finally {
    channel.close();
    await closed;
  }
}
