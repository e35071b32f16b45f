import { isObject } from '../../base/json.js';
import type { Provider } from '../../config/provider-schema.js';
import { rowsIn } from '../../models/rows/rows-in.js';
import { type Entry, listedOffer } from './listed-offer.js';
import { llamaCppOffers, lmStudioOffers } from './local-offers.js';
import type { Offers } from './offer.js';
import { ollamaOffers } from './ollama-offers.js';
import { type Access, ListingError, type Probe, providerProbe, type Reply } from './provider-probe.js';

/** Asks a provider which models it has, and what it knows of each. */
export async function listOffers(provider: Provider, access: Access): Promise<Offers> {
  const { id, type, baseUrl } = provider;
  const probe = await providerProbe(provider, access);
  // OpenRouter gives its list to anyone, so only another route can show that the key is wrong.
  if (id === 'openrouter' || new URL(baseUrl).hostname === 'openrouter.ai') await probe.ask('/key');
  const reply = await probe.ask(type === 'ollama' ? '/api/tags' : '/models');

  const listed = reply.status === 200 ? await offersIn(reply.answer, provider, probe) : undefined;
  if (listed?.offers.length) return listed;
  throw new ListingError(
    'unlisted',
    `Provider "${id}" lists no models at ${baseUrl} (${reply.told}).`,
    fixFor(provider, reply),
  );
}

async function offersIn(answer: unknown, { type }: Provider, probe: Probe): Promise<Offers> {
  if (type === 'ollama') {
    const names = entriesIn(isObject(answer) && answer.models).flatMap(({ name }) => name ?? []);
    return ollamaOffers(names, { probe, loaded: await probe.tryOwn('/api/ps'), ownApi: true });
  }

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
  return ollamaOffers(names, { probe, loaded, ownApi: false });
}

const entriesIn = (list: unknown): Entry[] => (Array.isArray(list) ? list.filter(isObject) : []);

function fixFor({ type }: Provider, { status, answer }: Reply): string {
  if (status === 429 || status >= 500) return 'Try again in a moment.';
  const list = type === 'ollama' ? 'models' : 'data';
  if (status === 200 && isObject(answer) && list in answer) return 'Install a model there first.';
  return type === 'ollama' ? 'Check that this is the address of Ollama.' : 'Check the URL, which usually ends in /v1.';
}
