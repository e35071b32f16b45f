import type { Alias } from '../config/aliases.js';
import type { Provider } from '../config/provider-schema.js';
import { anthropicType } from './anthropic/anthropic-type.js';
import { chatCompletionsType } from './chat-completions/chat-completions-type.js';
import { codexType } from './codex/codex-type.js';
import type { Access } from './kit/account.js';
import type { Offers } from './kit/offer.js';
import type { ProviderType, Upstream } from './kit/provider-type.js';
import { ollamaType } from './ollama/ollama-type.js';
import { responsesType } from './responses/responses-type.js';

/** In the order in which `gateway init` offers them. */
const PROVIDER_TYPES: Record<Provider['type'], ProviderType> = {
  'chat-completions': chatCompletionsType,
  responses: responsesType,
  anthropic: anthropicType,
  ollama: ollamaType,
  codex: codexType,
};

const NAMES = Object.keys(PROVIDER_TYPES) as Provider['type'][];

/** The types that the user can pick for an address. */
export const APIS = NAMES.flatMap((type) => {
  const { api } = PROVIDER_TYPES[type];
  return api ? { type, ...api } : [];
});

export function typeOf({ type }: Pick<Provider, 'type'>): ProviderType {
  return PROVIDER_TYPES[type];
}

/** The window that Codex is told of. */
export function windowOf({ provider, model }: Pick<Alias, 'provider' | 'model'>): number {
  return model.contextWindow ?? typeOf(provider).window;
}

export function knowsCodex(provider: Provider): boolean {
  return typeOf(provider).knowsCodex?.(provider) ?? false;
}

/** Signs in to a provider, and asks which models it has. */
export async function offersOf(provider: Provider, access: Access, stateDirectory: string): Promise<Offers> {
  const type = typeOf(provider);
  const account = await type.signIn(provider, access);
  return type.listOffers({ provider, account, engine: access.engine, stateDirectory });
}

export type Upstreams = Record<Provider['type'], Upstream>;

/** Loads the code that serves each type, for one gateway. No provider is contacted yet. */
export async function openUpstreams(): Promise<Upstreams> {
  const opened = NAMES.map(async (type) => [type, (await PROVIDER_TYPES[type].serving()).open()]);
  return Object.fromEntries(await Promise.all(opened)) as Upstreams;
}
