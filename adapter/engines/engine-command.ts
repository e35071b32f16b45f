import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { errorCode, UserError } from '../base/errors.js';

// A model may run `codex` from inside a chat, so one adapter below another is no loop yet.
const MAX_DEPTH = 4;
const KEYBOARD_SIGNALS = ['SIGINT', 'SIGQUIT'] as const;
const OTHER_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;
export const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

export interface EngineCommand {
  engine: string;
  args: readonly string[];
  /** Added to this process's environment. Undefined removes a variable. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** Keeps its log off our stderr. */
  quiet?: boolean;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** The environment for an engine. It counts the adapters above, which is how a path that leads back to us shows. */
export function engineEnvironment({ engine, env }: EngineCommand): NodeJS.ProcessEnv {
  const depth = Number(process.env.LOCKSTEP_DEPTH) || 0;
  if (depth >= MAX_DEPTH) {
    throw new UserError(`The engine ${engine} leads back to Lockstep. Give --codex the path of the real Codex binary.`);
  }
  return { ...process.env, ...env, LOCKSTEP_DEPTH: String(depth + 1) };
}

export function spawnFailure({ engine }: EngineCommand, cause: Error): UserError {
  const problem = errorCode(cause) === 'ENOENT' ? 'does not exist' : `cannot be run (${errorCode(cause)})`;
  return new UserError(`The engine ${engine} ${problem}. Check the path of the Codex binary.`, { cause });
}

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

/** Ends this process as an engine ended, so that whoever started us sees what they would have seen without us. */
export function exitLike({ code, signal }: Exit): never {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  // Node ignores a few signals, SIGPIPE among them. For those, use the code that a shell would report.
  process.exit(signal ? 128 + constants.signals[signal] : code);
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}
