import { spawn } from 'node:child_process';
import { isatty } from 'node:tty';
import { engineEnvironment, spawnFailure, type EngineCommand } from './engine-command.js';
import type { Exit } from './exit.js';

const KEYBOARD_SIGNALS = ['SIGINT', 'SIGQUIT'] as const;
const OTHER_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;

/** Runs the real binary on our own stdio, and passes signals on to it. */
export function runUnchanged(command: EngineCommand): Promise<Exit> {
  const env = engineEnvironment(command);
  // Before the child exists: a signal in between would end us and leave it running.
  for (const signal of OTHER_SIGNALS) process.on(signal, () => child.kill(signal));
  // A terminal has already sent these to the child. A second Ctrl-C often means "stop at once".
  for (const signal of KEYBOARD_SIGNALS) process.on(signal, () => isatty(0) || child.kill(signal));
  const child = spawn(command.engine, command.args, { stdio: 'inherit', env });

  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(spawnFailure(command, error)));
    child.on('exit', (code, signal) => resolve({ code, signal }));
  });
}
