import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { CannotRun, messageOf } from '../../../base/errors.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Passes signals on to the engine, and ends this process with the engine's exit code or signal. */
export async function followEngine(engine: ChildProcess, tidy?: () => void): Promise<void> {
  for (const signal of SIGNALS) process.on(signal, () => engine.kill(signal));
  const [code, signal] = (await once(engine, 'close')
    .catch((error: unknown) => {
      throw new CannotRun(`The engine cannot be started: ${messageOf(error)}. Check the path given to --codex.`);
    })
    .finally(tidy)) as [number | null, NodeJS.Signals | null];

  await new Promise((written) => process.stdout.write('', written));
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(code ?? 1);
}
