import type { Model } from '../../config/provider-schema.js';

/** A model that a provider has. */
export interface Offer {
  /** As a config would state it. */
  model: Model;
  /** The most tokens that the server will hold, where it tells. */
  window?: number | undefined;
  /** How the user can make the server hold more, as the end of a sentence that begins with "Or". */
  enlarge?: string | undefined;
  /** Why Codex cannot work with it, such as "cannot call tools". */
  unfit?: string | undefined;
  /** What the user has to see to, because the server does not tell. */
  doubt?: { problem: string; fix: string } | undefined;
}

export interface Offers {
  /** Set for a server that needs care of its own. */
  server?: 'ollama' | 'llama.cpp';
  offers: Offer[];
}

/** Codex's instructions and tools take about 6,000 tokens before the user has said a word. */
export const LEAST_WINDOW = 8192;

/** The model that answers to a name. Ollama takes a name with no tag for the latest, and llama.cpp takes any name. */
export function findOffer({ server, offers }: Offers, name: string): Offer | undefined {
  const named = offers.find(({ model }) => model.upstream === name || model.upstream === `${name}:latest`);
  return named ?? (server === 'llama.cpp' && offers.length === 1 ? offers[0] : undefined);
}

export const modalities = (sees: boolean | undefined): Model['inputModalities'] =>
  sees === undefined ? undefined : ['text', ...(sees ? (['image'] as const) : [])];

/** A count from a server's answer, if it is one. */
export const count = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) && (value as number) > 0 ? (value as number) : undefined;

export const tokens = (amount: number): string => `${amount.toLocaleString('en')} tokens`;
