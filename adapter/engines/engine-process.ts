import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type EngineCommand, engineEnvironment, type Exit, spawnFailure } from './engine-command.js';

const GRACE_MS = 1500;
const MAX_UNREAD_STDERR = 2 ** 20;
const STDERR_TAIL_LENGTH = 2000;

const running = new Set<EngineProcess>();
process.on('exit', () => running.forEach((engine) => engine.signal('SIGKILL')));

/**
 * An engine in a process group of its own. The path may be a launcher whose child is the real engine, and an orphan
 * would keep its chats locked, so signals go to the group and the group ends with its leader.
 */
export class EngineProcess {
  readonly exited: Promise<Exit>;
  /** The end of what it wrote to stderr. */
  stderrTail = '';

  static async start(command: EngineCommand): Promise<EngineProcess> {
    const { engine, args, cwd, quiet = false } = command;
    const child = spawn(engine, args, { env: engineEnvironment(command), cwd, detached: true });
    await once(child, 'spawn').catch((error: Error) => Promise.reject(spawnFailure(command, error)));
    return new EngineProcess(child, quiet);
  }

  /** Stops every engine that this process started. */
  static async stopAll(): Promise<void> {
    await Promise.all([...running].map((engine) => engine.stop()));
  }

  private constructor(
    readonly child: ChildProcessWithoutNullStreams,
    quiet: boolean,
  ) {
    running.add(this);
    // A broken pipe means that the engine is ending, which `exited` reports.
    child.stdin.on('error', () => {});
    child.stderr.on('data', (chunk: Buffer) => {
      this.stderrTail = (this.stderrTail + chunk.toString()).slice(-STDERR_TAIL_LENGTH);
      // A client that never reads our stderr loses log lines, not memory.
      if (!quiet && process.stderr.writableLength < MAX_UNREAD_STDERR) process.stderr.write(chunk);
    });
    this.exited = new Promise((resolve) => {
      child.on('exit', (code, signal) => {
        this.signal('SIGKILL');
        running.delete(this);
        resolve({ code, signal });
      });
    });
  }

  get isRunning(): boolean {
    return running.has(this);
  }

  /** Ends its input, which is how an engine is asked to finish, and insists if it does not. */
  async stop(): Promise<Exit> {
    this.child.stdin.end();
    const timers = [
      setTimeout(() => this.signal('SIGTERM'), GRACE_MS),
      setTimeout(() => this.signal('SIGKILL'), 2 * GRACE_MS),
    ];
    return this.exited.finally(() => timers.forEach(clearTimeout));
  }

  signal(signal: NodeJS.Signals): void {
    // Once the group has gone, its number may belong to someone else.
    if (!this.isRunning) return;
    try {
      process.kill(-(this.child.pid as number), signal);
    } catch {
      // The group is already empty.
    }
  }
}
