import { stripVTControlCharacters } from 'node:util';
import { errorCode, errorMessage, UserError } from '../../base/errors.js';
import { isObject, type JsonObject } from '../../base/json.js';
import { type Provider, serverRoot } from '../../config/provider-schema.js';
import { engineVersion } from '../../engines/ask-engine.js';
import { wordsOf } from '../../gateway/upstream/provider-failure.js';
import { getModels } from '../../models/listing/get-models.js';
import type { NativeSource } from '../../models/native/native-rows.js';
import { loginError } from '../../providers/codex/read-login.js';
import { subscriptionHeaders } from '../../providers/codex/subscription-headers.js';

const TIMEOUT_MS = 10_000;
const MAX_WORDS_LENGTH = 500;

/** Why a provider gave no list. `unlisted` is no fault: some servers have no such route. `loading` passes. */
export class ListingError extends UserError {
  constructor(
    readonly reason: 'unreachable' | 'refused' | 'unlisted' | 'loading',
    readonly problem: string,
    readonly fix: string,
  ) {
    super(`${problem} ${fix}`);
  }
}

export interface Access extends NativeSource {
  key: string | undefined;
  stateDirectory: string;
}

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

export async function providerProbe(provider: Provider, access: Access): Promise<Probe> {
  const { headers, query } = await credentials(provider, access);
  const askAt = async (base: string, route: string, body?: object): Promise<Reply> => {
    const request = { headers, query, route, body, timeoutMs: TIMEOUT_MS };
    const { status, answer } = await getModels(base, request).catch((error: unknown) => {
      throw unreachable(provider, error);
    });
    return checked(provider, access, { status, answer, told: describe(status, answer, access.key) });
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

async function credentials(
  provider: Provider,
  access: Access,
): Promise<{ headers: Record<string, string | undefined>; query: Record<string, string> }> {
  const { key, engine, stateDirectory } = access;
  if (provider.type === 'anthropic') {
    return { headers: { 'x-api-key': key, 'anthropic-version': '2023-06-01' }, query: { limit: '1000' } };
  }
  if (provider.type !== 'codex') return { headers: { authorization: key && `Bearer ${key}` }, query: {} };
  const { headers } = await subscriptionHeaders(provider, access);
  return { headers, query: { client_version: (await engineVersion(engine, stateDirectory)) ?? '' } };
}

function unreachable({ id, baseUrl }: Provider, error: unknown): ListingError {
  if (errorCode(error) === 'ERR_SSL_WRONG_VERSION_NUMBER') {
    const problem = `Provider "${id}" does not speak HTTPS at ${baseUrl}.`;
    return new ListingError('unreachable', problem, 'For a server on this machine, begin the URL with http://.');
  }
  const problem = `Provider "${id}" does not answer at ${baseUrl} (${errorMessage(error) || 'no connection'}).`;
  return new ListingError('unreachable', problem, 'Check the URL, and that the server is running.');
}

function checked(provider: Provider, { key }: Access, reply: Reply): Reply {
  const { id, credentialFile } = provider;
  const { status, told } = reply;
  if (status === 503 && /\bloading\b/i.test(told)) {
    const fix = 'Run this again when it has finished.';
    throw new ListingError('loading', `Provider "${id}" is still loading its model (${told}).`, fix);
  }
  if (status !== 401 && status !== 403) return reply;
  if (credentialFile) throw loginError(provider, credentialFile, `refuses access (HTTP ${status})`);
  const fix = key ? 'Give it a valid key.' : 'Give it a key with --key-stdin, --key-file or --key-env.';
  throw new ListingError('refused', `Provider "${id}" refuses access (${told}).`, fix);
}

/** A refusal may repeat the key, and its words go to a terminal. */
function describe(status: number, answer: unknown, key: string | undefined): string {
  const given = wordsOf(answer) ?? '';
  const words = stripVTControlCharacters(key && key.length >= 8 ? given.replaceAll(key, '[key]') : given);
  const line = words.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return `HTTP ${status}${line && `: ${line.slice(0, MAX_WORDS_LENGTH)}`}`;
}
