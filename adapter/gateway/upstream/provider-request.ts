import { endpointUrl } from '../../base/urls.js';
import type { Exchange } from '../../providers/protocol.js';
import { protocols } from '../../providers/protocols.js';
import { mended } from '../../providers/quirk.js';
import type { Account } from './account.js';
import type { ProviderRequest } from './provider-client.js';

export function providerRequest(exchange: Exchange, account: Account): ProviderRequest {
  const { provider } = exchange;
  const protocol = protocols[provider.type];
  return {
    url: endpointUrl(provider.baseUrl, protocol.path),
    headers: {
      'user-agent': 'lockstep',
      ...protocol.headers(exchange),
      'content-type': 'application/json',
      ...account.headers,
    },
    body: exchange.passages.restore(providerBody(exchange)),
    idleTimeoutMs: (provider.idleTimeoutSeconds ?? 300) * 1000,
  };
}

export function providerBody(exchange: Exchange): string {
  return JSON.stringify(protocols[exchange.provider.type].body(mended(exchange)));
}
