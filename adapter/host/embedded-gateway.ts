import { serviceToken, tokenFile } from '../gateway/service-token.js';
import { type Gateway, startGateway } from '../gateway/start-gateway.js';
import type { GatewayAccess } from './executor-command.js';
import type { Host } from './host.js';

/** Serves the gateway until it is closed or this process ends. Port 0 is any free one. */
export async function startEmbeddedGateway(host: Host, port = 0): Promise<Gateway & GatewayAccess> {
  const config = await host.config();
  const gateway = await startGateway({
    host: {
      ...(await host.source()),
      // A turn that is running outlives a slip in the config file.
      config: async () => (await host.usableConfig()) ?? config,
      clientTools: (threadId) => host.clientTools.get(threadId),
      log: host.log,
    },
    token: () => serviceToken(config.stateDirectory),
    port,
  });
  return { ...gateway, tokenFile: tokenFile(config.stateDirectory) };
}
