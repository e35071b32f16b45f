import { setTimeout as delay } from 'node:timers/promises';
import { forgiveStrayRejections } from '../base/errors.js';
import { JsonStore } from '../base/json-store.js';
import { type Exit, STOP_SIGNALS } from '../engines/engine-command.js';
import { EngineProcess } from '../engines/engine-process.js';
import type { StdioEngine } from '../engines/stdio-engine.js';
import { Host, type ShimOptions } from '../host/host.js';
import { openSession } from '../session/open-session.js';
import { streamChannel } from '../wire/frame-channel.js';

const FLUSH_MS = 2000;

/** Serves the one client on our own stdio. Gives the native engine's exit, once every engine has gone. */
export async function serveStdio(native: StdioEngine, options: ShimOptions): Promise<Exit> {
  // A client that has gone takes our stderr with it, and there are still engines to stop.
  process.stderr.on('error', () => {});
  forgiveStrayRejections();
  const session = openSession(new Host(options), streamChannel(process.stdin, process.stdout), native);
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      native.signal(signal);
      session.close();
    });
  }

  await session.ended;
  const [exit] = await Promise.all([native.stop(), EngineProcess.stopAll()]);
  const flushed = new Promise((resolve) => process.stdout.write('', resolve));
  await Promise.race([Promise.all([flushed, JsonStore.settled()]), delay(FLUSH_MS)]);
  return exit;
}
