import { keyAccount } from '../kit/account.js';
import { LOCAL_WINDOW, type ProviderType } from '../kit/provider-type.js';

/** Ollama's own API. Its copies of other APIs cannot set the window, and cut a prompt that does not fit. */
export const ollamaType: ProviderType = {
  api: { label: "Ollama's own", ending: '/api/chat', isAtRoot: true },
  // Ollama is asked for this window, and lowers it to the model's own length.
  window: LOCAL_WINDOW,
  // Many local models are text-only.
  modalities: ['text'],
  signIn: keyAccount,
  listOffers: async (survey) => (await import('./list-tags.js')).listTags(survey),
  serving: () => import('./protocol.js'),
};
