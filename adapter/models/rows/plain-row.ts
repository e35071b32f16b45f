import type { Alias } from '../../config/aliases.js';
import type { Provider } from '../../config/provider-schema.js';
import { OLLAMA_WINDOW } from '../../providers/ollama/window.js';
import { BASE_PROMPT } from './base-prompt.js';
import { pickFields, type Row } from './row.js';
import { strictestReview } from './strictest-review.js';

/** What a provider's own listing may say about a model. Instructions are not among it. */
const PROVIDER_FIELDS = [
  'supported_reasoning_levels',
  'input_modalities',
  'context_window',
  'max_context_window',
  'auto_compact_token_limit',
  'multi_agent_version',
  'multi_agent_reasoning_effort',
  'additional_speed_tiers',
  'service_tiers',
  'default_service_tier',
];

/** The row of a model with no native twin, before the config is applied. */
export function plainRow({ alias, provider }: Alias, native: readonly Row[], listed?: Row): Row {
  const review = strictestReview(native);
  return {
    slug: alias,
    display_name: alias,
    visibility: 'list',
    supported_in_api: true,
    priority: 0,
    // Our prompt does not explain skills, so the engine has to.
    include_skills_usage_instructions: true,
    supported_reasoning_levels: [],
    default_reasoning_summary: 'auto',
    support_verbosity: false,
    // One image in the history makes a text-only server refuse every later turn, and many local models are text-only.
    input_modalities: ['chat-completions', 'ollama'].includes(provider.type) ? ['text'] : ['text', 'image'],
    context_window: defaultWindow(provider),
    truncation_policy: { mode: 'tokens', limit: 10_000 },
    tool_mode: 'direct',
    shell_type: 'unified_exec',
    apply_patch_tool_type: 'freeform',
    experimental_supported_tools: [],
    supports_search_tool: provider.toolSearch === 'bridge',
    ...review,
    model_messages: { ...review.model_messages, instructions_template: BASE_PROMPT },
    ...pickFields(listed, PROVIDER_FIELDS),
  };
}

/** The window of a model whose config states none. */
export function defaultWindow({ type }: Pick<Provider, 'type'>): number {
  if (type === 'ollama') return OLLAMA_WINDOW;
  return type === 'anthropic' ? 200_000 : 128_000;
}
