import { type ModelConfig, model, type ProviderConfig } from '../../harness/index.js';

export const PROVIDER_TYPES = ['responses', 'codex', 'anthropic', 'chat-completions', 'ollama'] as const;

/**
 * One provider of each type. Its id is its type, and its alias is `<type>/model`. The `responses` one states no form of
 * tools, as a user's would not. The other scenarios run on one that is set to take Codex's own.
 */
export const everyProvider = (settings?: Partial<ModelConfig>): ProviderConfig[] =>
  PROVIDER_TYPES.map((type) => ({
    id: type,
    type,
    toolFormat: undefined,
    models: { [`${type}/model`]: model(`${type}-1`, settings) },
  }));

export const NO_TWIN = 'The engine alone speaks only the Responses API, and to one provider.';
