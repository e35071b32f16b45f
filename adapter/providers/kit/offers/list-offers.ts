import { isObject } from '../../../base/json.js';
import { rowsIn } from '../../../responses/catalog-row.js';
import { ListingError, type Offers, type Survey } from '../offer.js';
import { type Entry, listedOffer } from './listed-offer.js';
import { llamaCppOffers, lmStudioOffers } from './local-offers.js';
import { ollamaOffers } from './ollama-offers.js';
import { Probe, type ProbeOptions, type Reply } from './probe.js';

/** Where an API lists its models. */
interface ModelList {
  route: string;
  /** The field of the answer that holds the list. */
  field: string;
  read: (answer: unknown, probe: Probe) => Promise<Offers>;
  /** For an address that has no such list. */
  advice: string;
}

const USUAL_LIST: ModelList = {
  route: '/models',
  field: 'data',
  read: offersIn,
  advice: 'Check the URL, which usually ends in /v1.',
};

/** Asks a provider over HTTP which models it has, and what it knows of each. */
export async function listOffers(survey: Survey, options: ProbeOptions = {}, list = USUAL_LIST): Promise<Offers> {
  const { id, baseUrl } = survey.provider;
  const probe = new Probe(survey, options);
  // OpenRouter gives its list to anyone, so only another route can show that the key is wrong.
  if (id === 'openrouter' || new URL(baseUrl).hostname === 'openrouter.ai') await probe.ask('/key');
  const reply = await probe.ask(list.route);

  const listed = reply.status === 200 ? await list.read(reply.answer, probe) : undefined;
  if (listed?.offers.length) return listed;
  const problem = `Provider "${id}" lists no models at ${baseUrl} (${reply.told}).`;
  throw new ListingError('unlisted', problem, fixFor(list, reply));
}

async function offersIn(answer: unknown, probe: Probe): Promise<Offers> {
  const entries = entriesIn(isObject(answer) ? answer.data : answer);
  if (entries.length === 0) {
    const rows = rowsIn(answer).filter(({ visibility }) => visibility === 'list');
    return { offers: rows.map(({ slug }) => ({ model: { upstream: slug } })) };
  }
  if (entries.some(({ owned_by }) => owned_by === 'llamacpp')) return llamaCppOffers(entries, probe);
  const offers = entries.flatMap((entry) => listedOffer(entry) ?? []);
  if (offers.some(({ window }) => window)) return { offers };

  // Ollama and LM Studio list only names here, and tell the rest on routes of their own.
  const [loaded, studio] = await Promise.all([probe.tryOwn('/api/ps'), lmStudioOffers(offers, probe)]);
  if (studio || !Array.isArray(loaded?.models)) return { offers: studio ?? offers };
  const names = offers.map(({ model }) => model.upstream);
  const asOllama = { type: 'ollama', baseUrl: probe.root } as const;
  return { offers: await ollamaOffers(names, { probe, loaded, ownApi: false }), asOllama };
}

export const entriesIn = (list: unknown): Entry[] => (Array.isArray(list) ? list.filter(isObject) : []);

function fixFor({ field, advice }: ModelList, { status, answer }: Reply): string {
  if (status === 429 || status >= 500) return 'Try again in a moment.';
  return status === 200 && isObject(answer) && field in answer ? 'Install a model there first.' : advice;
}
