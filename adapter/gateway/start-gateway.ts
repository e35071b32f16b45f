import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { BoundedMap } from '../base/bounded-map.js';
import { errorCode, UserError } from '../base/errors.js';
import type { ClientToolsOf } from './client-tools/restore-client-tools.js';
import { SavedClientTools } from './client-tools/saved-client-tools.js';
import type { GatewayHost } from './gateway-host.js';
import { tokenCheck } from './server/check-access.js';
import { type GatewayContext, handleRequest } from './server/handle-request.js';
import { ChatMemories } from './upstream/chat-memory.js';
import { KnownQuirks } from './upstream/known-quirks.js';
import { ProviderClient } from './upstream/provider-client.js';

export interface GatewayOptions {
  host: GatewayHost;
  /** Gives the bearer that callers must send. */
  token: () => Promise<string>;
  /** 0 takes any free port. */
  port: number;
}

export interface Gateway {
  /** The base URL for a Responses client. It ends in `/v1`. */
  url: string;
  /** Stops listening and cancels every request that is still running. */
  close: () => Promise<void>;
}

/** Serves the Responses API on loopback, in front of the configured providers. */
export async function startGateway({ host, token, port }: GatewayOptions): Promise<Gateway> {
  const requireToken = await tokenCheck(token);
  const client = new ProviderClient();
  const saved = new SavedClientTools(host.codexHome);
  const clientToolsOf: ClientToolsOf = async (threadId) => host.clientTools(threadId) ?? saved.of(threadId);
  const context: GatewayContext = {
    host,
    requireToken,
    client,
    clientToolsOf,
    knownQuirks: new KnownQuirks(),
    memories: new ChatMemories(),
    droppedTools: new BoundedMap(256),
  };
  // The engine reuses idle connections. Closing one first would race with its next request.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    void handleRequest(context, request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause: unknown) => {
    const problem =
      errorCode(cause) === 'EADDRINUSE'
        ? 'is in use, perhaps by another `gateway serve`'
        : `cannot be used (${errorCode(cause)})`;
    throw new UserError(`Port ${port} ${problem}. Set another "port" in the gateway config.`, { cause });
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await Promise.all([closed, client.close()]);
    },
  };
}
