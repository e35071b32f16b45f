import { engineVersion } from '../../engines/ask-engine.js';
import type { Offers, Survey } from '../kit/offer.js';
import { listOffers } from '../kit/offers/list-offers.js';
import { loginError } from './sign-in.js';

/** Asks which models the subscription has. OpenAI lists only those that the engine's version can run. */
export async function listPlan(survey: Survey): Promise<Offers> {
  const { provider, engine, stateDirectory } = survey;
  return listOffers(survey, {
    query: { client_version: (await engineVersion(engine, stateDirectory)) ?? '' },
    refused: (status) => loginError(provider, provider.credentialFile ?? '', `refuses access (HTTP ${status})`),
  });
}
