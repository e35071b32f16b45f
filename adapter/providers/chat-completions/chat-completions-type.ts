import { keyAccount } from '../kit/account.js';
import type { ProviderType } from '../kit/provider-type.js';

export const chatCompletionsType: ProviderType = {
  api: { label: 'Chat Completions', hint: 'most servers', ending: '/chat/completions' },
  window: 128_000,
  // Many local models are text-only.
  modalities: ['text'],
  signIn: keyAccount,
  listOffers: async (survey) => (await import('../kit/offers/list-offers.js')).listOffers(survey),
  serving: () => import('./protocol.js'),
};
