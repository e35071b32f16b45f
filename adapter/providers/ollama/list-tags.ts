import { isObject } from '../../base/json.js';
import type { Offers, Survey } from '../kit/offer.js';
import { entriesIn, listOffers } from '../kit/offers/list-offers.js';
import { ollamaOffers } from '../kit/offers/ollama-offers.js';
import type { Probe } from '../kit/offers/probe.js';

/** Asks Ollama's own API which models it has. */
export function listTags(survey: Survey): Promise<Offers> {
  const advice = 'Check that this is the address of Ollama.';
  return listOffers(survey, {}, { route: '/api/tags', field: 'models', read, advice });
}

async function read(answer: unknown, probe: Probe): Promise<Offers> {
  const names = entriesIn(isObject(answer) && answer.models).flatMap(({ name }) => name ?? []);
  return { offers: await ollamaOffers(names, { probe, loaded: await probe.tryOwn('/api/ps'), ownApi: true }) };
}
