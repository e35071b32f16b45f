import type { Dispatcher } from 'undici';
import { endpointUrl, isLoopback } from '../../../base/urls.js';
import type { Exchange } from '../exchange.js';
import type { Upstream } from '../provider-type.js';
import { createDispatcher } from './connections.js';
import type { Protocol } from './protocol.js';
import { streamAnswer } from './stream-answer.js';

/** Serves a type of provider over HTTP. No redirect is followed, since the key would go with it. */
export function httpUpstream(protocol: Protocol): Upstream {
  const dispatchers: { loopback?: Dispatcher; remote?: Dispatcher } = {};
  return {
    quirks: protocol.quirks,
    body: protocol.body,
    answer(exchange) {
      const url = endpointUrl(exchange.provider.baseUrl, protocol.path);
      const request = requestTo(url, protocol, exchange);
      const dispatcher = (dispatchers[isLoopback(url) ? 'loopback' : 'remote'] ??= createDispatcher(url));
      return streamAnswer(protocol, exchange, (handler) => dispatcher.dispatch(request, handler));
    },
    async close() {
      await Promise.all(Object.values(dispatchers).map((dispatcher) => dispatcher.destroy()));
    },
  };
}

function requestTo(url: URL, protocol: Protocol, exchange: Exchange): Dispatcher.DispatchOptions {
  const { provider, account, passages } = exchange;
  // How long the provider may stay silent, before its headers or between two pieces of its answer.
  const idleTimeoutMs = (provider.idleTimeoutSeconds ?? 300) * 1000;
  return {
    method: 'POST',
    origin: url.origin,
    path: url.pathname + url.search,
    headers: {
      'user-agent': 'lockstep',
      ...protocol.headers?.(exchange),
      'content-type': 'application/json',
      ...account.headers,
    },
    body: passages.restore(JSON.stringify(protocol.body(exchange))),
    headersTimeout: idleTimeoutMs,
    bodyTimeout: idleTimeoutMs,
  };
}
