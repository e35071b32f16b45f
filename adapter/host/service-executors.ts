import { readFile } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { awakeTimeout } from '../base/awake-timeout.js';
import { UserError } from '../base/errors.js';
import { fileIdentity } from '../base/file-identity.js';
import { connectEngine } from '../engines/connect-engine.js';
import { rowsIn } from '../responses/catalog-row.js';
import { checkSocketPath } from '../wire/socket-owner.js';
import type { ExecutorLink, RunningExecutor } from './executor-source.js';
import type { Host } from './host.js';
import {
  type Answer,
  type Ending,
  type Message,
  onMessage,
  type Recipe,
  send,
  serviceSocket,
  type SharedExecutor,
} from './service-messages.js';

const TIMEOUT_MS = { open: 20_000, other: 5000 };

/** An executor of `gateway serve` for this catalog. Throws a `UserError` if the service gives none. */
export async function openShared({ digest, engine, file }: Recipe['catalog'], host: Host): Promise<ExecutorLink> {
  const recipe = { catalog: { digest, engine, file }, args: host.args, env: process.env, cwd: process.cwd() };
  return lease({ type: 'open', recipe }, host);
}

/** The executors that `gateway serve` runs now, for whichever client. */
export async function runningShared(host: Host): Promise<RunningExecutor[]> {
  const { executors, service } = await ask({ type: 'list' }, host);
  service.destroy();
  return executors.map(({ socket, catalog }) => ({
    name: socket,
    async join() {
      const rows = rowsIn(JSON.parse(await readFile(catalog.file, 'utf8')));
      return { catalog: { ...catalog, rows }, link: await lease({ type: 'join', socket }, host) };
    },
  }));
}

/** Changes each time that `gateway serve` starts. */
export function serviceInstance(stateDirectory: string, configFile: string): string | undefined {
  return fileIdentity(serviceSocket(stateDirectory, configFile));
}

export async function flushShared(host: Host): Promise<void> {
  (await ask({ type: 'flush' }, host)).service.destroy();
}

async function lease(message: Message, host: Host): Promise<ExecutorLink> {
  const { executors, service, ending } = await ask(message, host);
  try {
    const socket = executors[0]?.socket;
    if (socket === undefined) throw new UserError('The executor has ended.');
    const channel = await connectEngine({ socket, ending });
    void ending.then(() => service.destroy());
    const close = (): void => {
      channel.close();
      service.destroy();
    };
    return {
      name: socket,
      channel: { ...channel, close },
      declareTools: (threadId, tools) => send(service, { type: 'tools', threadId, tools }),
    };
  } catch (error) {
    service.destroy();
    throw error;
  }
}

async function ask(
  message: Message,
  host: Host,
): Promise<{ executors: SharedExecutor[]; service: Socket; ending: Promise<string> }> {
  const socket = serviceSocket((host.lastConfig ?? (await host.config())).stateDirectory, host.configFile);
  // The client's environment is about to go there.
  checkSocketPath(socket);
  const service = connect(socket);
  const limit = message.type === 'open' ? TIMEOUT_MS.open : TIMEOUT_MS.other;
  let cancel!: () => void;
  let end!: (how: string) => void;
  const ending = new Promise<string>((resolve) => (end = resolve));
  const answer = await new Promise<Answer>((resolve) => {
    onMessage<Answer | Ending>(service, (said) => ('ending' in said ? end(said.ending) : resolve(said)));
    cancel = awakeTimeout(() => resolve({ error: 'It does not answer. Restart it.' }), limit);
    service.on('close', () => {
      resolve({ error: 'It is not running for this config and Codex home. Start it.' });
      end('ended with `gateway serve`');
    });
    send(service, message);
  });
  cancel();
  if ('executors' in answer) return { ...answer, service, ending };
  service.destroy();
  throw new UserError(answer.error);
}
