import type { Model, Provider } from '../../config/provider-schema.js';
import { ollamaUrl } from '../../providers/ollama/ollama-url.js';

export interface Preset {
  label: string;
  provider: Pick<Provider, 'id' | 'type'> & Partial<Provider>;
  /** The variable in which this provider's users usually have their key. */
  keyVariable?: string;
  /** The variable that moves the provider from its usual address. */
  urlVariable?: { name: string; toUrl: (value: string) => string };
  /** Whether to ask for a key. */
  key: 'required' | 'optional' | 'none';
  /** What is known of a model whose listing says nothing. Undefined for one that cannot chat. */
  describe?: (upstream: string) => Partial<Model> | undefined;
  /** Said once the provider has been added. */
  note?: string;
}

export const PRESETS = {
  anthropic: {
    label: 'Anthropic',
    provider: { id: 'claude', type: 'anthropic', baseUrl: 'https://api.anthropic.com/v1' },
    keyVariable: 'ANTHROPIC_API_KEY',
    key: 'required',
  },
  openai: {
    label: 'OpenAI, with an API key',
    provider: { id: 'openai', type: 'responses', baseUrl: 'https://api.openai.com/v1' },
    keyVariable: 'OPENAI_API_KEY',
    key: 'required',
    describe: (upstream) =>
      /^(gpt-[5-9]|o\d)/.test(upstream) && !/chat|audio|realtime|search/.test(upstream)
        ? { reasoningEfforts: ['low', 'medium', 'high'] }
        : undefined,
  },
  openrouter: {
    label: 'OpenRouter',
    provider: { id: 'openrouter', type: 'chat-completions', baseUrl: 'https://openrouter.ai/api/v1' },
    keyVariable: 'OPENROUTER_API_KEY',
    key: 'required',
  },
  ollama: {
    label: 'Ollama',
    provider: { id: 'ollama', type: 'ollama', baseUrl: 'http://127.0.0.1:11434' },
    urlVariable: { name: 'OLLAMA_HOST', toUrl: ollamaUrl },
    key: 'none',
    note: 'Ollama loads each model with its "contextWindow". A larger one lets a chat grow longer, and takes more memory.',
  },
  codex: {
    label: 'A second Codex login',
    provider: { id: 'codex2', type: 'codex' },
    key: 'none',
  },
  custom: {
    label: 'Any other URL',
    provider: { id: 'custom', type: 'chat-completions' },
    key: 'optional',
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
