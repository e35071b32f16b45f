import type { Model, Provider } from '../../config/provider-schema.js';
import type { Failure } from '../../responses/failure.js';
import type { Access, Account } from './account.js';
import type { Exchange, Quirk } from './exchange.js';
import type { LimitReader } from './limit.js';
import type { Offers, Survey } from './offer.js';

/**
 * All that differs between types of provider. Every launch loads these facts, so a type imports the code that talks to
 * its provider only when that is called for.
 */
export interface ProviderType {
  /** For a type that the user picks for an address of their own. */
  api?: {
    label: string;
    hint?: string;
    /** Guides often show the whole address of a request. This ending tells the API, and is no part of the base URL. */
    ending: string;
    /** Set for a server's own API, which lies at its root while its copies of others lie below `/v1`. */
    isAtRoot?: boolean;
  };

  /** The window of a model whose config states none. */
  window: number;
  /** What such a model reads. One image in the history makes a text-only server refuse every later turn. */
  modalities: NonNullable<Model['inputModalities']>;
  /** For an API that requires a limit on the answer: the one to ask for where nobody has set any. */
  outputLimit?(model: Model): number;

  /**
   * Set for the service behind the native engine. It has the native models, with their rows and their tokenizer, and
   * takes a request as Codex writes it.
   */
  servesNative?: boolean;
  /**
   * Whether a provider is known to take the tools and items that are Codex's own. Other servers of the Responses API
   * drop those without a word, which leaves the model with no MCP tools, no `apply_patch` or no task.
   */
  knowsCodex?(provider: Provider): boolean;

  /** Set where the user signs in with `codex login`, and gives no key. */
  takesLogin?: boolean;
  /** Called for each request, so that a changed credential applies at once. */
  signIn(provider: Provider, access: Access): Account | Promise<Account>;
  limits?: LimitReader;

  /** Asks a provider which models it has, and what it knows of each. Throws a `ListingError` if it does not say. */
  listOffers(survey: Survey): Promise<Offers>;
  serving(): Promise<{ open: () => Upstream }>;
}

/**
 * Serves the providers of one type for the life of a gateway. Whether to ask again is for the gateway to decide.
 * It is given each exchange `mended` already, and applies only those quirks that have no `mend`.
 */
export interface Upstream {
  /** In the order in which to try them. */
  quirks: readonly Quirk[];
  /** What the provider would be sent. A quirk that does not change this is not worth an attempt. */
  body: (exchange: Exchange) => object;
  /** Asks once, and writes the answer. Gives the failure, unless the response has ended or the caller has left. */
  answer(exchange: Exchange): Promise<Failure | undefined>;
  /** Ends its connections or processes. */
  close(): Promise<void>;
}

/**
 * Ollama and LM Studio set memory aside for the whole window when they load a model, so a model's full length is no
 * safe default. This is the least in which Codex has room to work.
 */
export const LOCAL_WINDOW = 32_768;
