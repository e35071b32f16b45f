import type { ModelInfo } from '@anthropic-ai/sdk/resources/models';
import { modelSchema } from '../../../config/provider-schema.js';
import { count, modalities, type Offer, whyUnfit } from '../offer.js';

const ANTHROPIC_EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;

/** An entry of `GET /models`, with the fields that one server or another adds to its id. */
export interface Entry extends Partial<Omit<ModelInfo, 'capabilities'>> {
  name?: string;
  owned_by?: string;
  /** Anthropic's, or Mistral's. */
  capabilities?: Partial<ModelInfo['capabilities']> & {
    completion_chat?: boolean;
    function_calling?: boolean;
    vision?: boolean;
  };
  /** OpenRouter's. */
  context_length?: number;
  architecture?: { input_modalities?: string[] };
  supported_parameters?: string[];
  /** vLLM's. */
  max_model_len?: number;
  /** Mistral's. */
  max_context_length?: number;
  /** Groq's. */
  context_window?: number;
  /** llama.cpp's. The status is that of a model behind its router. */
  meta?: { n_ctx?: number };
  status?: { args?: string[] };
}

export function listedOffer(entry: Entry): Offer | undefined {
  const { id, capabilities, architecture, supported_parameters: parameters } = entry;
  const takes = (parameter: string): boolean | undefined =>
    Array.isArray(parameters) ? parameters.includes(parameter) : undefined;
  const window = [
    entry.max_input_tokens,
    entry.max_model_len,
    entry.meta?.n_ctx,
    entry.context_length,
    entry.max_context_length,
    entry.context_window,
  ].find(count);
  const sees =
    capabilities?.image_input?.supported ?? capabilities?.vision ?? architecture?.input_modalities?.includes('image');
  const efforts = takes('reasoning')
    ? ['low', 'medium', 'high']
    : ANTHROPIC_EFFORTS.filter((effort) => capabilities?.effort?.[effort]?.supported);

  const name = entry.display_name ?? entry.name;
  const described = modelSchema.safeParse({
    upstream: id,
    displayName: name === id ? undefined : name,
    contextWindow: window,
    reasoningEfforts: efforts.length > 0 ? efforts : undefined,
    inputModalities: modalities(sees),
  });
  const model = described.data ?? modelSchema.safeParse({ upstream: id, contextWindow: window }).data;
  if (!model || entry.lifecycle === 'retired') return undefined;
  return {
    model,
    window: model.contextWindow,
    enlarge: entry.max_model_len ? 'start the server with a larger --max-model-len' : undefined,
    unfit: whyUnfit(capabilities?.completion_chat, takes('tools') ?? capabilities?.function_calling),
  };
}
