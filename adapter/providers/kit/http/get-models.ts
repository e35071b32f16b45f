import { request } from 'undici';
import { tryParse } from '../../../base/json.js';
import { endpointUrl } from '../../../base/urls.js';
import { createDispatcher } from './create-dispatcher.js';

const MAX_BYTES = 16 * 2 ** 20;

interface ModelsRequest {
  headers: Record<string, string | undefined>;
  query: Record<string, string>;
  timeoutMs: number;
  /** Another route to ask in the same way. */
  route?: string;
  /** Makes it a POST. */
  body?: object | undefined;
}

/** Sends a provider `GET /models`. No redirect is followed, since the key would go with it. */
export async function getModels(
  baseUrl: string,
  { headers, query, timeoutMs, route = '/models', body: sent }: ModelsRequest,
): Promise<{ status: number; answer: unknown }> {
  const url = endpointUrl(baseUrl, route);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);

  const dispatcher = createDispatcher(url, { maxResponseSize: MAX_BYTES });
  try {
    const { statusCode, body } = await request(url, {
      dispatcher,
      method: sent ? 'POST' : 'GET',
      body: sent && JSON.stringify(sent),
      headers: { 'user-agent': 'lockstep', 'content-type': sent && 'application/json', ...headers },
      signal: AbortSignal.timeout(timeoutMs),
    });
    return { status: statusCode, answer: tryParse(await body.text()) };
  } finally {
    await dispatcher.destroy();
  }
}
