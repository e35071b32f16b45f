import { setMaxListeners } from 'node:events';
import { CannotRun } from './errors.js';

/** Turns Ctrl-C and its kin into an abort, so that running cases clean up and receipts are still written. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => controller.abort(new CannotRun(`The run was interrupted by ${signal}.`)));
  }
  // A reader that leaves, as `head` does, must not end the run before it has cleaned up.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  return controller.signal;
}
