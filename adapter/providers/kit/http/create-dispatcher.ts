import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { isLoopback } from '../../../base/urls.js';

/** Connections to a provider at this URL: through the user's proxy, unless the provider is on this machine. */
export function createDispatcher(url: URL, options: Agent.Options = {}): Dispatcher {
  if (isLoopback(url)) return new Agent(options);
  // Codex also honours ALL_PROXY, and a proxy that is written without its scheme. undici alone does neither.
  const { https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY, http_proxy, HTTP_PROXY } = process.env;
  const proxy = https_proxy || HTTPS_PROXY || all_proxy || ALL_PROXY || http_proxy || HTTP_PROXY || '';
  const httpsProxy = proxy === '' || proxy.includes('://') ? proxy.replace(/^socks5h:/, 'socks5:') : `http://${proxy}`;
  return new EnvHttpProxyAgent({ ...options, httpProxy: '', httpsProxy });
}
