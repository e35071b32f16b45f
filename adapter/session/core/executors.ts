import { awakeTimeout } from '../../base/awake-timeout.js';
import { Executor } from '../../host/executor.js';
import type { ExecutorCatalog, ExecutorLink } from '../../host/executor-source.js';
import type { Catalog } from '../../models/prepare-catalog.js';
import { refusal } from '../../wire/rpc-error.js';
import type { Session } from './session.js';

const START_TIMEOUT_MS = 20_000;

/** A session's executors. The newest takes new chats; an older one stays for as long as it holds any. */
export class Executors {
  readonly #all = new Set<Executor>();
  readonly #starting = new Set<Executor>();
  /** The shared ones by name, since a second connection to one would bring its notifications twice. */
  readonly #shared = new Map<string | undefined, Promise<Executor>>();
  #newest: { file: string; ready: Promise<Executor>; executor?: Executor } | undefined;

  constructor(private readonly session: Session) {}

  /** Those that are ready for requests. */
  get live(): Executor[] {
    return [...this.#all].filter((executor) => !this.#starting.has(executor));
  }

  /** The executor for the config and catalog as they are now, started if need be. */
  async current(): Promise<Executor> {
    const { host } = this.session;
    await this.session.handshake.done();
    const catalog = await host.catalog(await host.config());
    await this.#returnToShared(catalog);
    if (this.#newest?.file !== catalog.file) this.#newest = { file: catalog.file, ready: this.#start(catalog) };
    const newest = this.#newest;
    try {
      newest.executor = await newest.ready;
    } catch (error) {
      if (this.#newest === newest) this.#newest = undefined;
      throw error;
    }
    this.retireIdle();
    return newest.executor;
  }

  retireIdle(): void {
    // Deferred, so that a caller who has just been given an executor can put it to work first.
    setImmediate(() => {
      for (const executor of this.live) {
        const isNeeded = executor.isBusy || this.session.chats.heldBy(executor).length > 0;
        if (isNeeded || executor === this.#newest?.executor) continue;
        this.remove(executor);
        executor.channel.close();
        this.session.host.log('executor_retired', { generation: executor.catalog.digest });
      }
    });
  }

  /** Whether it was still in use. */
  remove(executor: Executor): boolean {
    this.session.host.processSettings.leave(executor);
    if (this.#newest?.executor === executor) this.#newest = undefined;
    if (this.#all.has(executor)) this.#shared.delete(executor.link.name);
    return this.#all.delete(executor);
  }

  close(): void {
    for (const executor of this.#all) executor.channel.close();
  }

  /** The session's connection to a shared executor, if it has one. */
  named(name: string | undefined): Promise<Executor> | undefined {
    return this.#shared.get(name);
  }

  connect(catalog: ExecutorCatalog, link: ExecutorLink): Promise<Executor> {
    const known = this.named(link.name);
    if (known) link.channel.close();
    const executor = known ?? this.#initialize(catalog, link);
    if (link.name !== undefined) this.#shared.set(link.name, executor);
    return executor;
  }

  async #start(catalog: Catalog): Promise<Executor> {
    const { host, native } = this.session;
    // An engine that starts on a broken config.toml runs on defaults from then on, analytics among them.
    await native.call('config/read', { cwd: '/' });
    const executor = await this.connect(catalog, await host.executorSource.open(catalog));
    host.log('executor_started', { generation: catalog.digest });
    return executor;
  }

  /** Once `gateway serve` is back, a private executor that stood in for it keeps only the chats that it has. */
  async #returnToShared(catalog: Catalog): Promise<void> {
    const { host, native } = this.session;
    const standIn = this.#newest?.file === catalog.file ? this.#newest.executor : undefined;
    if (!standIn || standIn.link.name !== undefined || !host.lastConfig?.sharedExecutors) return;
    if (!(await native.ask('config/read', { cwd: '/' })).ok) return;
    const link = await host.executorSource.openShared(catalog);
    const executor = link && (await this.connect(catalog, link).catch(() => undefined));
    if (!executor || this.#newest?.executor !== standIn) return;
    this.#newest = { file: catalog.file, ready: Promise.resolve(executor), executor };
    host.log('executor_started', { generation: catalog.digest });
  }

  async #initialize(catalog: ExecutorCatalog, link: ExecutorLink): Promise<Executor> {
    const { session } = this;
    const { channel } = link;
    const executor = new Executor(catalog, link, session.engineListener, session.client);
    this.#all.add(executor);
    this.#starting.add(executor);
    let isLate = false;
    const cancel = awakeTimeout(() => {
      isLate = true;
      channel.close();
    }, START_TIMEOUT_MS);
    try {
      if (session.isClosing) throw refusal('engineStopped', 'The session is ending.');
      await session.handshake.repeatTo(executor);
      await session.host.processSettings.join(executor);
      if (isLate || !executor.isOpen) throw refusal('engineStopped', 'The executor stopped as it started. Try again.');
    } catch (error) {
      this.remove(executor);
      channel.close();
      throw isLate ? refusal('engineStopped', 'The executor did not start in time. Try again.') : error;
    } finally {
      cancel();
      this.#starting.delete(executor);
    }
    return executor;
  }
}
