import { once } from 'node:events';
import { forgiveStrayRejections } from '../base/errors.js';
import { startEmbeddedGateway } from '../host/embedded-gateway.js';
import { Host } from '../host/host.js';
import type { Target } from '../install/target.js';
import { loadConfig } from '../models/load-config.js';

/** Runs the gateway as a service. Its URL is the one line on stdout, and says that it is ready. */
export async function serveGateway({ config, engine }: Target): Promise<void> {
  forgiveStrayRejections();
  const host = new Host({ config, codex: engine, args: [] });
  const { port, sharedExecutors } = await loadConfig(config);
  const gateway = await startEmbeddedGateway(host, port);
  try {
    const stopExecutors =
      sharedExecutors && (await (await import('../host/serve-executors.js')).serveExecutors(host, gateway));
    const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
    console.log(gateway.url);

    await stopped;
    if (stopExecutors) await stopExecutors();
  } finally {
    await gateway.close();
  }
}
