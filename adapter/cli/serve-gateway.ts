import { once } from 'node:events';
import { loadConfig } from '../config/load-config.js';
import { forgiveStrayRejections } from '../errors/forgiving.js';
import { startEmbeddedGateway } from '../executors/embedded-gateway.js';
import { Host } from '../host/host.js';
import type { Target } from '../install/target.js';

/** Runs the gateway as a service. Its URL is the one line on stdout, and says that it is ready. */
export async function serveGateway({ config, engine }: Target): Promise<void> {
  forgiveStrayRejections();
  const host = new Host({ config, codex: engine, args: [] });
  const { port, sharedExecutors } = await loadConfig(config);
  const gateway = await startEmbeddedGateway(host, port);
  try {
    const stopExecutors =
      sharedExecutors && (await (await import('../shared/serve-executors.js')).serveExecutors(host, gateway));
    const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
    console.log(gateway.url);

    await stopped;
    if (stopExecutors) await stopExecutors();
  } finally {
    await gateway.close();
  }
}
