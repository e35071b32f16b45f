import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { UserError } from '../base/errors.js';
import { IdleWatch } from '../base/idle-watch.js';
import { isWorking } from '../engines/connect-engine.js';
import { ListeningEngine } from '../engines/listening-engine.js';
import { executorCommand, type GatewayAccess } from './executor-command.js';
import type { Recipe, SharedExecutor } from './service-messages.js';

const MAX_EXECUTORS = 64;
const PAUSE_MS = 100;

export interface Member extends SharedExecutor {
  engine: ListeningEngine;
  idle: IdleWatch;
}

/** The service's executors. Each stays for as long as it has a connection or a turn, and no longer. */
export class ExecutorPool {
  readonly #members = new Map<string, Promise<Member>>();
  /** An executor that is ending still has its chats locked. */
  #ending: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(private readonly gateway: GatewayAccess) {}

  /** The executor for this recipe, started if need be. */
  async open(recipe: Recipe): Promise<Member> {
    await this.#ending;
    // One that started now would be stopped by nobody.
    if (this.#isClosed) throw new UserError('It is stopping. Start it again.');
    const key = JSON.stringify(recipe);
    if (!this.#members.has(key) && this.#members.size >= MAX_EXECUTORS) {
      throw new UserError(`\`gateway serve\` already runs ${MAX_EXECUTORS} executors. Close a client.`);
    }
    const member = this.#members.get(key) ?? this.#start(recipe, key);
    this.#members.set(key, member);
    return member;
  }

  async running(): Promise<Member[]> {
    const started = await Promise.allSettled(this.#members.values());
    await this.#ending;
    return started.flatMap((result) =>
      result.status === 'fulfilled' && result.value.engine.isRunning ? result.value : [],
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all((await this.running()).map(({ engine }) => engine.stop()));
  }

  async #start({ catalog, args, env, cwd: launchedIn }: Recipe, key: string): Promise<Member> {
    // The client's folder may have been deleted since, as a worktree is.
    const cwd = existsSync(launchedIn) ? launchedIn : homedir();
    const command = executorCommand(catalog, this.gateway, args, env);
    // Commands in a chat get the client's PATH and variables, as they do in a native one, and none of the service's.
    const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
    let isListed = true;
    const unlist = (): void => {
      if (isListed) this.#members.delete(key);
      isListed = false;
    };
    const engine = await ListeningEngine.start({ ...command, env: { ...unset, ...env, ...command.env }, cwd }).catch(
      (error: unknown) => {
        unlist();
        throw error;
      },
    );
    void engine.exited.then(unlist);

    const idle = new IdleWatch({
      pauseMs: PAUSE_MS,
      mayEnd: async () => !engine.isRunning || !(await isWorking(engine.socket)),
      end: () => {
        unlist();
        this.#ending = Promise.all([this.#ending, engine.stop()]).then(() => {});
      },
    });
    return { socket: engine.socket, catalog, engine, idle };
  }
}
