import type { Provider } from '../../config/provider-schema.js';
import { errorCode } from '../../errors/error-code.js';
import { errorMessage } from '../../errors/error-message.js';
import { Failure } from '../responses/failure.js';
import { tryParse } from '../../protocol/try-parse.js';
import { isObject, parseObject } from '../responses/json-object.js';
import type { JsonObject } from '../responses/request.js';
import { isOverflow } from './is-overflow.js';

const maxMessageLength = 2000;

/** A reply with a status other than success. */
export function statusFailure(provider: Provider, status: number, body: string): Failure {
  const words = wordsOf(tryParse(body)) ?? body.trim();
  const message = `answered ${status}${words && `: ${words.slice(0, maxMessageLength)}`}`;
  return providerFailure(provider, message + adviceFor(provider, status), status !== 429 && isOverflow(body));
}

/** An error event inside a stream. */
export function streamFailure(provider: Provider, event: unknown): Failure {
  const text = JSON.stringify((isObject(event) ? event.error : undefined) ?? event ?? null);
  const words = wordsOf(event) ?? text;
  const failure = providerFailure(provider, `failed: ${words.slice(0, maxMessageLength)}`, isOverflow(text));
  return Object.assign(failure, { transient: /overloaded|rate_limit_exceeded/.test(text) });
}

/** The data of an event. Skipping one that is not JSON could drop a piece of a call, so it ends the response. */
export function parseEvent(provider: Provider, data: string): JsonObject {
  const event = data === '' || data === '[DONE]' ? {} : parseObject(data);
  if (!event) throw providerFailure(provider, `sent an event that is not JSON: ${data.slice(0, 200)}`);
  return event;
}

/** An event that is JSON, but not of the form that the provider's type promises. */
export function unreadableFailure(provider: Provider, error: unknown): Failure {
  return providerFailure(provider, `sent an event that cannot be read (${errorMessage(error)}). Check its "type".`);
}

export function connectionFailure(provider: Provider, error: Error, answered: boolean): Failure {
  const code = errorCode(error);
  if (code === 'UND_ERR_HEADERS_TIMEOUT' || code === 'UND_ERR_BODY_TIMEOUT') {
    return providerFailure(provider, 'sent nothing for too long. Try again, or raise its "idleTimeoutSeconds".');
  }
  if (answered) return cutOffFailure(provider);
  const { origin } = new URL(provider.baseUrl);
  const cause = error.message || code;
  const advice = 'Check its "baseUrl" and that it is up.';
  const failure = providerFailure(provider, `cannot be reached at ${origin} (${cause}). ${advice}`);
  // The provider may have closed an idle connection just as it was used again.
  return Object.assign(failure, { transient: ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'].includes(code ?? '') });
}

export function cutOffFailure(provider: Provider): Failure {
  return providerFailure(provider, 'closed the stream before the answer was complete. Try again.');
}

export function outputLimitFailure(provider: Provider, reason = 'max_output_tokens'): Failure {
  const advice = reason.includes('filter') ? '' : ' Ask it to go on, or raise the model\'s "maxOutputTokens".';
  return providerFailure(provider, `stopped the answer early (${reason}).${advice}`);
}

export function overflowFailure(provider: Provider): Failure {
  return providerFailure(provider, 'ran out of context.', true);
}

export function providerFailure({ id }: Provider, predicate: string, overflowed = false): Failure {
  return new Failure(`Provider "${id}" ${predicate}`, overflowed ? 'context_length_exceeded' : 'invalid_prompt');
}

function adviceFor({ type, apiKeyFile, apiKeyEnv }: Provider, status: number): string {
  if (status >= 300 && status < 400) return '\nA key never follows a redirect. Set "baseUrl" to the final address.';
  if (status === 200) return '\nThat is not a stream of events. Check its "baseUrl" and "type".';
  if (status === 404) return '\nCheck its "baseUrl" and "type", and the "upstream" name of the model.';
  if (status !== 401) return '';
  if (type === 'codex') return '\nRun `codex login` again in the home of its "credentialFile".';
  const source = apiKeyFile ?? apiKeyEnv;
  return source ? `\nCheck the key in ${source}.` : '\nGive it a key with "apiKeyFile".';
}

/** Servers nest their message in different ways. OpenRouter adds the words of the provider behind it. */
export function wordsOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return wordsOf(value[0]);
  if (!isObject(value)) return undefined;
  const words = wordsOf(value.error) ?? wordsOf(value.message) ?? wordsOf(value.detail);
  const raw = isObject(value.metadata) ? value.metadata.raw : undefined;
  return typeof raw === 'string' ? `${words}: ${wordsOf(tryParse(raw)) ?? raw}` : words;
}
