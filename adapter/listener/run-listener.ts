import { once } from 'node:events';
import path from 'node:path';
import { forgiveStrayRejections, UserError } from '../base/errors.js';
import { resolvePath } from '../base/resolve-path.js';
import { withoutListen } from '../engines/codex-arguments.js';
import { isWorking } from '../engines/connect-engine.js';
import { type Exit, STOP_SIGNALS } from '../engines/engine-command.js';
import { behindLauncher, codexHome } from '../engines/engine-paths.js';
import { EngineProcess } from '../engines/engine-process.js';
import { ListeningEngine } from '../engines/listening-engine.js';
import { Host, type ShimOptions } from '../host/host.js';
import { controlSocket } from '../install/ssh/control-socket.js';
import { retirement } from '../install/ssh/retirement.js';
import { claimSocket, SocketInUse } from '../wire/claim-socket.js';
import { SessionServer } from './session-server.js';

const UNIX = 'unix://';
const SUCCESS: Exit = { code: 0, signal: null };

/** Serves any number of clients on a Unix socket. Gives the native engine's exit, once every engine has gone. */
export async function runListener(address: string, options: ShimOptions): Promise<Exit> {
  // The SSH session that started us may end, and our stderr with it.
  process.stderr.on('error', () => {});
  forgiveStrayRejections();
  const command = { engine: behindLauncher(options.codex), args: withoutListen(options.args) };
  const host = new Host({ ...options, codex: command.engine });
  const isManaged = options.ssh === true && address === UNIX;
  const socket = isManaged ? controlSocket(host.configFile) : socketAt(address);

  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const stopped = once(stopping.signal, 'abort');
  // Node undoes `nohup`, so a listener that has to outlive its SSH session ignores the hang-up by itself.
  for (const signal of STOP_SIGNALS) process.on(signal, signal === 'SIGHUP' && options.ssh ? () => {} : stop);

  const sessions = new SessionServer(host);
  const release = await claimSocket(sessions.server, socket, { sweep: isManaged }).catch((error: unknown) => {
    if (!(isManaged && error instanceof SocketInUse)) throw error;
  });
  if (!release) return SUCCESS;

  let native: ListeningEngine;
  try {
    const idle = isManaged && retirement(options.codex, () => isWorking(native.socket), stop);
    if (idle) sessions.server.on('connection', (connection) => connection.on('close', idle.enter()));
    const starting = ListeningEngine.start(command, stopping.signal);
    sessions.open(starting);
    native = await starting;
    await Promise.race([stopped, native.exited]);
  } catch (error) {
    if (stopping.signal.aborted) return SUCCESS;
    throw error;
  } finally {
    await release();
  }
  const [exit] = await Promise.all([native.stop(), sessions.ended()]);
  await EngineProcess.stopAll();
  return exit;
}

function socketAt(address: string): string {
  if (address === UNIX) return path.join(codexHome(), 'app-server-control/app-server-control.sock');
  if (address.startsWith(UNIX)) return resolvePath(address.slice(UNIX.length));
  const cause = /^wss?:/.test(address) ? 'Lockstep does not listen on the network, so it' : 'Lockstep';
  throw new UserError(`${cause} cannot serve --listen ${address}. Use stdio:// or unix://PATH, over SSH from afar.`);
}
