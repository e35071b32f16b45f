import type { ProviderType } from '../kit/provider-type.js';
import { codexEventLimits, codexHeaderLimits } from './codex-limits.js';

/** A ChatGPT subscription, through a login of its own. */
export const codexType: ProviderType = {
  window: 128_000,
  modalities: ['text', 'image'],
  servesNative: true,
  knowsCodex: () => true,
  takesLogin: true,
  signIn: async (provider, access) => (await import('./sign-in.js')).loginAccount(provider, access),
  limits: {
    title: (id) => `Codex · ${id}`,
    inReply: (_, headers) => codexHeaderLimits(headers),
    inEvent: codexEventLimits,
  },
  listOffers: async (survey) => (await import('./list-plan.js')).listPlan(survey),
  serving: () => import('./protocol.js'),
};
