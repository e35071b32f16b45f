import { keyAccount } from '../kit/account.js';
import type { ProviderType } from '../kit/provider-type.js';

export const responsesType: ProviderType = {
  api: { label: 'Responses', ending: '/responses' },
  window: 128_000,
  modalities: ['text', 'image'],
  knowsCodex({ toolFormat, remoteModels, baseUrl }) {
    if (toolFormat) return toolFormat === 'native';
    return remoteModels === true || /(^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);
  },
  signIn: keyAccount,
  listOffers: async (survey) => (await import('../kit/offers/list-offers.js')).listOffers(survey),
  serving: () => import('./protocol.js'),
};
