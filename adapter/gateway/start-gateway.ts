import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode, UserError } from '../base/errors.js';
import { openUpstreams } from '../providers/provider-types.js';
import { requestListener } from './server/handle-request.js';
import { GatewayContext, type GatewayHost } from './upstream/gateway-context.js';

interface GatewayOptions {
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
  const upstreams = await openUpstreams();
  const listener = await requestListener(new GatewayContext(host, upstreams), token);
  // The engine reuses idle connections. Closing one first would race with its next request.
  const server = createServer({ keepAliveTimeout: 0 }, listener);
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
      await Promise.all([closed, ...Object.values(upstreams).map((upstream) => upstream.close())]);
    },
  };
}
