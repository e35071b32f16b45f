import { isIPv6 } from 'node:net';
import { UserError } from '../../base/errors.js';
import { serverRoot } from '../../config/provider-schema.js';
import type { TypedProvider } from './config-draft.js';
import type { InitOptions } from './init-options.js';
import type { Preset } from './presets.js';
import type { Questions } from './questions.js';

/** Providers' guides often show the whole endpoint. Its last part tells the API, and the gateway adds it by itself. */
const ENDPOINTS = [
  { type: 'chat-completions', ending: /\/chat\/completions\/?$/ },
  { type: 'responses', ending: /\/responses\/?$/ },
  { type: 'anthropic', ending: /\/messages\/?$/ },
  { type: 'ollama', ending: /\/api\/chat\/?$/ },
] as const;

/** Where the provider is, and which API it speaks. */
export async function chooseAddress(
  { provider }: Preset,
  options: InitOptions,
  questions: Questions,
): Promise<Pick<TypedProvider, 'type' | 'baseUrl'>> {
  const isOpen = provider.baseUrl === undefined && provider.type !== 'codex' && options.url === undefined;
  const url = (isOpen ? await questions.url() : (options.url ?? usualUrl(provider)))?.trim();
  const endpoint = ENDPOINTS.find(({ ending }) => ending.test(url ?? ''));
  const likely = endpoint && provider.type !== 'codex' && provider.type !== 'ollama' ? endpoint.type : provider.type;
  const type = options.type ?? (isOpen ? await questions.type(likely) : likely);
  const baseUrl = endpoint ? url?.replace(endpoint.ending, '') : url;
  if (baseUrl === undefined || (type !== 'ollama' && provider.type !== 'ollama')) return { type, baseUrl };
  // Ollama has its own API at the root, and the others below /v1.
  return { type, baseUrl: type === 'ollama' ? serverRoot(baseUrl) : `${serverRoot(baseUrl).replace(/\/$/, '')}/v1` };
}

function usualUrl({ type, baseUrl }: Preset['provider']): string | undefined {
  const host = process.env.OLLAMA_HOST?.trim().replace(/^["']|["']$/g, '');
  if (type !== 'ollama' || !host) return baseUrl;
  const url = ollamaUrl(host);
  console.error(`Using the address in OLLAMA_HOST: ${url}`);
  return url;
}

/** Reads the variable as Ollama does: any part may be left out, and the port is 11434 unless a scheme implies another. */
function ollamaUrl(host: string): string {
  const hasScheme = host.includes('://');
  const text = hasScheme ? host : `http://${isIPv6(host) ? `[${host}]` : host.replace(/^:/, '127.0.0.1:')}`;
  if (!URL.canParse(text)) throw new UserError(`OLLAMA_HOST is no address: "${host}". Correct it, or give --url.`);
  const url = new URL(text);
  if (!hasScheme && !/:\d+(\/|$)/.test(text.replace(/\[.*\]/, ''))) url.port = '11434';
  // A server that listens on every address is on this machine too.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.hostname === '[::]') url.hostname = '[::1]';
  return url.href.replace(/\/$/, '');
}
