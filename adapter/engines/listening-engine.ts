import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, watch } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { awakeTimeout } from '../base/awake-timeout.js';
import { UserError } from '../base/errors.js';
import { describeExit, type EngineCommand, type Exit } from './engine-command.js';
import { EngineProcess } from './engine-process.js';
import { LOST_RACE, RETRY_DELAYS_MS } from './stdio-engine.js';

const START_TIMEOUT_MS = 30_000;
/** After one TERM a listening engine finishes its turns. After a second it does not. */
const SECOND_SIGNAL_MS = 200;
/**
 * Waits for the end of its input, then ends the process group `$0` and removes the folder `$1`. An orphan that has ended
 * takes signals until it is reaped, which a container's first process may do late or never, so its state is read too.
 */
export const WATCHDOG = `read -r _
for signal in TERM TERM 0 0 0 0 0 0 0 0 0; do
  kill -s "$signal" -- "-$0" || break
  command -p sleep 0.2
  command -p grep -qs '^State:.Z' "/proc/$0/status" && break
done
kill -s KILL -- "-$0"
command -p rm -rf -- "$1"`;

/** An engine of our own that takes any number of connections, on a socket in a private folder. */
export class ListeningEngine {
  readonly exited: Promise<Exit>;
  /** The same in words. */
  readonly ending: Promise<string>;
  socket = '';
  readonly #process: EngineProcess;
  #stopping = false;

  /** `command.args` end with the options of `app-server`, and say nothing of where to listen. `signal` fails the start. */
  static async start(
    command: EngineCommand,
    signal?: AbortSignal,
    retries = RETRY_DELAYS_MS,
  ): Promise<ListeningEngine> {
    const folder = mkdtempSync(path.join(tmpdir(), 'lockstep-'));
    const link = path.join(folder, 'engine.sock');
    const args = [...command.args, '--listen', `unix://${link}`];
    const started = await EngineProcess.start({ ...command, args }).catch((error: unknown) => {
      rmSync(folder, { recursive: true });
      throw error;
    });
    const engine = new ListeningEngine(started, folder);
    const exit = await engine.#listenAt(link, signal);
    if (!exit) return engine;

    const [pause, ...later] = retries;
    if (pause === undefined || !LOST_RACE.test(engine.stderrTail)) {
      throw new UserError(`The engine ${describeExit(exit)} before it listened. ${engine.stderrTail}`.trim());
    }
    await delay(pause);
    return ListeningEngine.start(command, signal, later);
  }

  private constructor(started: EngineProcess, folder: string) {
    this.#process = started;
    started.child.stdout.resume();
    const dismissWatchdog = startWatchdog(started.child.pid, folder);
    this.exited = started.exited.finally(async () => {
      await dismissWatchdog();
      rmSync(folder, { recursive: true, force: true });
    });
    this.ending = this.exited.then(describeExit);
  }

  get isRunning(): boolean {
    return this.#process.isRunning && !this.#stopping;
  }

  get stderrTail(): string {
    return this.#process.stderrTail;
  }

  /** Ends it, and any turn that is running. */
  async stop(): Promise<Exit> {
    this.#stopping = true;
    this.#process.signal('SIGTERM');
    setTimeout(() => this.#process.signal('SIGTERM'), SECOND_SIGNAL_MS).unref();
    await this.#process.stop();
    return this.exited;
  }

  /** Gives its exit if it ends first, and throws if it is too slow. */
  async #listenAt(link: string, signal?: AbortSignal): Promise<Exit | undefined> {
    const watcher = watch(path.dirname(link));
    const giveUp = (): void => void this.stop();
    let isLate = false;
    const cancel = awakeTimeout(() => {
      isLate = true;
      giveUp();
    }, START_TIMEOUT_MS);
    if (signal?.aborted) giveUp();
    signal?.addEventListener('abort', giveUp);
    const listening = new Promise<undefined>((resolve) => {
      const look = (): void => {
        try {
          // The engine's name for its socket is a link, which may be too long to connect to.
          this.socket = realpathSync(link);
          if (!this.#stopping) resolve(undefined);
        } catch {
          // It is not listening yet.
        }
      };
      watcher.on('change', look).on('error', look);
      look();
    });
    const exit = await Promise.race([listening, this.exited]);
    cancel();
    signal?.removeEventListener('abort', giveUp);
    watcher.close();
    if (isLate) throw new UserError(`The engine did not start in time. Try again. ${this.stderrTail}`.trim());
    return exit;
  }
}

/**
 * A listening engine ignores the end of its input, so it would outlive us if we were killed. A watchdog ends it then.
 * Gives the function that dismisses the watchdog, and waits until it has gone.
 */
function startWatchdog(pid: number | undefined, folder: string): () => Promise<unknown> {
  const words = ['-c', WATCHDOG, String(pid), folder];
  const watchdog = spawn('/bin/sh', words, { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  const gone = new Promise((resolve) => watchdog.on('exit', resolve).on('error', resolve));
  return () => {
    if (watchdog.pid !== undefined) watchdog.kill('SIGKILL');
    return gone;
  };
}
