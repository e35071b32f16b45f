import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { isLoopback } from '../../base/urls.js';
import { createDispatcher } from '../../providers/create-dispatcher.js';

export interface ProviderRequest {
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** How long the provider may stay silent, before its headers or between two pieces of its answer. */
  idleTimeoutMs: number;
}

/** Connections to providers. Redirects are not followed, since the key would go with them. */
export class ProviderClient {
  readonly #dispatchers: { loopback?: Dispatcher; remote?: Dispatcher } = {};

  post({ url, headers, body, idleTimeoutMs }: ProviderRequest, handler: Dispatcher.DispatchHandler): void {
    const dispatcher = (this.#dispatchers[isLoopback(url) ? 'loopback' : 'remote'] ??= createDispatcher(url));
    dispatcher.dispatch(
      {
        method: 'POST',
        origin: url.origin,
        path: url.pathname + url.search,
        headers,
        body,
        headersTimeout: idleTimeoutMs,
        bodyTimeout: idleTimeoutMs,
      },
      handler,
    );
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.#dispatchers).map((dispatcher) => dispatcher.destroy()));
  }
}
