import type { DynamicToolSpec } from '#protocol/v2';
import { errorMessage } from '../base/errors.js';
import { StdioEngine } from '../engines/stdio-engine.js';
import type { Catalog } from '../models/prepare-catalog.js';
import type { FrameChannel } from '../wire/frame-channel.js';
import { executorCommand, type GatewayAccess } from './executor-command.js';
import type { Host } from './host.js';

/** A service that is stuck keeps a new chat waiting, so the same one is not asked for every chat. */
const ASK_AGAIN_MS = 60_000;

export type ExecutorCatalog = Pick<Catalog, 'digest' | 'engine' | 'rows'>;

/** A connection to an executor, not yet initialized. Closing its channel is all that a session does to be rid of it. */
export interface ExecutorLink {
  channel: FrameChannel;
  /** Tells a shared executor from the others. */
  name?: string;
  /** Gives the executor's gateway the client tools of a chat that has no saved record. */
  declareTools: (threadId: string, tools: readonly DynamicToolSpec[]) => void;
}

export interface RunningExecutor {
  name: string;
  join: () => Promise<{ catalog: ExecutorCatalog; link: ExecutorLink }>;
}

/** Where a session gets its executors. */
export interface ExecutorSource {
  open: (catalog: Catalog) => Promise<ExecutorLink>;
  /** A shared one to take over from a private one, if there is now one to be had. */
  openShared: (catalog: Catalog) => Promise<ExecutorLink | undefined>;
  /** The shared ones, which may hold the chats of other or earlier connections. */
  running: () => Promise<RunningExecutor[]>;
  /** Waits until the usage that a gateway in another process has seen is in the state folder. */
  flushed: () => Promise<void>;
}

/** With `sharedExecutors` they come from `gateway serve`. Otherwise, or while that is down, they are private. */
export function executorSource(host: Host): ExecutorSource {
  const openPrivate = privateExecutors(host);
  const service = (): Promise<typeof import('./service-executors.js')> => import('./service-executors.js');
  let failure: { instance: string | undefined; at: number } | undefined;

  const openShared: ExecutorSource['openShared'] = async (catalog) => {
    const config = host.lastConfig;
    if (!config?.sharedExecutors) return undefined;
    const instance = (await service()).serviceInstance(config.stateDirectory, host.configFile);
    if (failure && failure.instance === instance && performance.now() - failure.at < ASK_AGAIN_MS) return undefined;
    try {
      const link = await (await service()).openShared(catalog, host);
      failure = undefined;
      host.notices.settle('service');
      return link;
    } catch (error) {
      failure = { instance, at: performance.now() };
      const effect = 'Gateway turns will end with this client, because `gateway serve` gave no executor.';
      host.notices.add(`${effect} ${errorMessage(error)}`, 'service');
      return undefined;
    }
  };

  return {
    openShared,
    async open(catalog) {
      // A new executor is worth the wait: the fault may have been the last catalog's.
      failure = undefined;
      return (await openShared(catalog)) ?? openPrivate(catalog);
    },
    async flushed() {
      if (host.lastConfig?.sharedExecutors) await (await service()).flushShared(host).catch(() => {});
    },
    async running() {
      const config = host.lastConfig ?? (await host.usableConfig());
      return config?.sharedExecutors ? (await service()).runningShared(host).catch(() => []) : [];
    },
  };
}

/** Executors that end with their connection. They call a gateway in this process, which starts with the first. */
function privateExecutors(host: Host): ExecutorSource['open'] {
  let gateway: Promise<GatewayAccess> | undefined;
  return async (catalog) => {
    gateway ??= import('./embedded-gateway.js').then(({ startEmbeddedGateway }) => startEmbeddedGateway(host));
    const access = await gateway.catch((error: unknown) => {
      gateway = undefined;
      throw error;
    });
    return {
      channel: await StdioEngine.start(executorCommand(catalog, access, host.args)),
      declareTools: (threadId, tools) => host.clientTools.set(threadId, tools),
    };
  };
}
