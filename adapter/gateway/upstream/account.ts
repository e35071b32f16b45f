import type { IncomingHttpHeaders } from 'node:http';
import { digest } from '../../base/digest.js';
import type { Provider } from '../../config/provider-schema.js';
import { subscriptionHeaders } from '../../providers/codex/subscription-headers.js';
import { readKey } from '../../providers/read-key.js';
import type { GatewayHost } from '../gateway-host.js';

/** Who a provider takes the gateway for. */
export interface Account {
  headers: IncomingHttpHeaders;
  /** Names the provider and the account in sealed reasoning. */
  issuer: string;
  /** A key or token that a refusal may repeat. Messages are saved with the chat, so it is taken out of them. */
  secret?: string | undefined;
  /** The credential file to which a subscription's usage counters belong. */
  identity?: string | undefined;
  /** Renews a login that the provider has rejected. A key cannot be renewed, and neither can a login twice. */
  renew?: () => Promise<Account>;
}

export async function accountAt(provider: Provider, host: GatewayHost): Promise<Account> {
  const issuerFor = (holder = ''): string => digest(`${provider.type} ${provider.baseUrl} ${holder}`, 12);
  if (provider.type === 'codex') {
    const login = await subscriptionHeaders(provider, host);
    const accountOf = (signed: typeof login): Account => ({
      ...signed,
      issuer: issuerFor(login.account),
      secret: signed.headers.authorization.replace('Bearer ', ''),
    });
    return { ...accountOf(login), renew: async () => accountOf(await subscriptionHeaders(provider, host, login)) };
  }
  const key = readKey(provider);
  const headers = provider.type === 'anthropic' ? { 'x-api-key': key } : { authorization: key && `Bearer ${key}` };
  // Local servers take any word for a key, and that is no secret.
  return { headers, issuer: issuerFor(key), secret: key && key.length >= 16 ? key : undefined };
}
