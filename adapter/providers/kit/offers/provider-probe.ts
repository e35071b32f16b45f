import { stripVTControlCharacters } from 'node:util';
import { errorCode, errorMessage } from '../../../base/errors.js';
import { isObject, type JsonObject } from '../../../base/json.js';
import { type Provider, serverRoot } from '../../../config/provider-schema.js';
import { type Account, withoutSecret } from '../account.js';
import { getModels } from '../http/get-models.js';
import { ListingError, type Survey } from '../offer.js';
import { wordsOf } from '../provider-failure.js';

const TIMEOUT_MS = 10_000;
const MAX_WORDS_LENGTH = 500;

export interface Reply {
  status: number;
  answer: unknown;
  /** The status and the provider's own words, for a message. */
  told: string;
}

/** Asks a provider about itself. None of this costs tokens. */
export interface Probe {
  /** Asks a route below the base URL. Throws if the provider is down, loading, or refuses the key. */
  ask: (route: string, body?: object) => Promise<Reply>;
  /** Asks a route that only some servers have, beside their `/v1`. Undefined if this one has not. */
  tryOwn: (route: string, body?: object) => Promise<JsonObject | undefined>;
  /** Asks such a route of a server that is known to have it, and throws as `ask` does. */
  askOwn: Probe['ask'];
}

export interface ProbeOptions {
  /** For every route. */
  query?: Record<string, string>;
  /** The error for an account that the provider refuses, where a new key is not the remedy. */
  refused?: (status: number) => Error;
}

export function providerProbe({ provider, account }: Survey, { query = {}, refused }: ProbeOptions): Probe {
  const askAt = async (base: string, route: string, body?: object): Promise<Reply> => {
    const request = { headers: account.headers, query, route, body, timeoutMs: TIMEOUT_MS };
    const { status, answer } = await getModels(base, request).catch((error: unknown) => {
      throw unreachable(provider, error);
    });
    const told = describe(status, answer, account);
    if (status === 503 && /\bloading\b/i.test(told)) throw stillLoading(provider, told);
    if (status === 401 || status === 403) throw refused?.(status) ?? refusedKey(provider, account, told);
    return { status, answer, told };
  };
  const askOwn: Probe['ask'] = (route, body) => askAt(serverRoot(provider.baseUrl), route, body);
  return {
    ask: (route, body) => askAt(provider.baseUrl, route, body),
    askOwn,
    async tryOwn(route, body) {
      const reply = await askOwn(route, body).catch(() => undefined);
      return reply?.status === 200 && isObject(reply.answer) ? reply.answer : undefined;
    },
  };
}

function unreachable({ id, baseUrl }: Provider, error: unknown): ListingError {
  if (errorCode(error) === 'ERR_SSL_WRONG_VERSION_NUMBER') {
    const problem = `Provider "${id}" does not speak HTTPS at ${baseUrl}.`;
    return new ListingError('unreachable', problem, 'For a server on this machine, begin the URL with http://.');
  }
  const problem = `Provider "${id}" does not answer at ${baseUrl} (${errorMessage(error) || 'no connection'}).`;
  return new ListingError('unreachable', problem, 'Check the URL, and that the server is running.');
}

function stillLoading({ id }: Provider, told: string): ListingError {
  const fix = 'Run this again when it has finished.';
  return new ListingError('loading', `Provider "${id}" is still loading its model (${told}).`, fix);
}

function refusedKey({ id }: Provider, { secret }: Account, told: string): ListingError {
  const fix = secret ? 'Give it a valid key.' : 'Give it a key with --key-stdin, --key-file or --key-env.';
  return new ListingError('refused', `Provider "${id}" refuses access (${told}).`, fix);
}

/** A refusal may repeat the key, and its words go to a terminal. */
function describe(status: number, answer: unknown, account: Account): string {
  const words = stripVTControlCharacters(withoutSecret(wordsOf(answer) ?? '', account, 8));
  const line = words.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return `HTTP ${status}${line && `: ${line.slice(0, MAX_WORDS_LENGTH)}`}`;
}
