import pLimit from 'p-limit';
import { isObject, type JsonObject } from '../../../base/json.js';
import { count, modalities, type Offer, whyUnfit } from '../offer.js';
import { LOCAL_WINDOW } from '../provider-type.js';
import type { Probe } from './probe.js';

/** What Ollama gives a request that names no window, unless its owner has set another or has a very large GPU. */
const UNASKED_WINDOW = 4096;

/** The answer of `/api/show`. */
interface Shown {
  capabilities?: string[];
  model_info?: JsonObject;
  /** The PARAMETER lines of its Modelfile. */
  parameters?: string;
  details?: { family?: string };
  /** Set for a model that runs in Ollama's cloud. */
  remote_host?: string;
}

interface Server {
  probe: Probe;
  /** The answer of `/api/ps`. */
  loaded: JsonObject | undefined;
  /** Whether requests go to Ollama's own API, which sets the window. */
  ownApi: boolean;
}

export async function ollamaOffers(names: string[], { probe, loaded, ownApi }: Server): Promise<Offer[]> {
  const running = Array.isArray(loaded?.models) ? loaded.models.filter(isObject) : [];
  const describe = async (upstream: string): Promise<Offer> => {
    const shown: Shown = (await probe.tryOwn('/api/show', { model: upstream })) ?? {};
    const loadedWindow = count(running.find(({ name }) => name === upstream)?.context_length);
    const { model, unfit } = abilities(upstream, shown, ownApi);
    const { window, contextWindow } = windows(shown, loadedWindow, ownApi);
    return { model: { ...model, contextWindow }, window, unfit };
  };
  const limit = pLimit(8);
  return Promise.all(names.map((name) => limit(describe, name)));
}

function abilities(upstream: string, { capabilities, details }: Shown, ownApi: boolean): Offer {
  const can = (what: string): boolean | undefined =>
    Array.isArray(capabilities) ? capabilities.includes(what) : undefined;
  // gpt-oss has three levels and always thinks. For the others, thinking is on or off.
  const efforts = details?.family === 'gptoss' ? ['low', 'medium', 'high'] : ['none', 'medium'];
  return {
    model: {
      upstream,
      reasoningEfforts: ownApi && can('thinking') ? efforts : undefined,
      inputModalities: modalities(can('vision')),
    },
    unfit: whyUnfit(can('completion'), can('tools')),
  };
}

/** The most that Ollama will hold, and the window to put in the config. */
function windows(
  { model_info: facts = {}, parameters = '', remote_host }: Shown,
  loaded: number | undefined,
  ownApi: boolean,
): { window: number | undefined; contextWindow: number } {
  const length = count(facts[`${String(facts['general.architecture'])}.context_length`]);
  if (remote_host && length) return { window: length, contextWindow: length };

  const within = (window: number): number => Math.min(window, length ?? Infinity);
  const own = count(Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]));
  // A larger window than ours, in the Modelfile or in use now, is one that this machine has the memory for.
  if (ownApi) return { window: length, contextWindow: within(Math.max(LOCAL_WINDOW, own ?? 0, loaded ?? 0)) };
  const window = within(own ?? loaded ?? UNASKED_WINDOW);
  return { window, contextWindow: window };
}
