import type { Alias } from '../../config/aliases.js';
import type { RowSources } from './build-rows.js';
import { plainRow } from './plain-row.js';
import { defaultEffort, describeEfforts } from './reasoning-levels.js';
import type { Row } from './row.js';
import { twinRow } from './twin-row.js';

/** The row of one alias. The config has the last word, over the provider's listing and the native twin. */
export function aliasRow(entry: Alias, { native, listings, plain }: RowSources): Row {
  const { alias, provider, model } = entry;
  const isUpstream = (row: Row): boolean => provider.type === 'codex' && row.slug === model.upstream;
  const twin = plain ? undefined : native.find(isUpstream);
  const listed = listings?.get(provider)?.models.find(isUpstream);
  const row = twin ? twinRow(entry, twin, listed) : plainRow(entry, native, listed);

  const stated = row.supported_reasoning_levels;
  const levels = model.reasoningEfforts ? describeEfforts(model.reasoningEfforts, stated) : stated;
  return {
    ...row,
    slug: alias,
    display_name: model.displayName ?? alias,
    description: model.description ?? `${model.upstream} on ${provider.id}`,
    visibility: 'list',
    supported_in_api: true,
    supported_reasoning_levels: levels,
    default_reasoning_level: defaultEffort(levels, row.default_reasoning_level),
    input_modalities: model.inputModalities ?? row.input_modalities,
    context_window: model.contextWindow ?? row.context_window,
    max_context_window: model.contextWindow ?? row.max_context_window,
    auto_compact_token_limit: model.autoCompactTokenLimit ?? row.auto_compact_token_limit,
    tool_mode: model.toolMode ?? row.tool_mode,
    multi_agent_version: model.multiAgentVersion ?? row.multi_agent_version,
    ...(model.baseInstructions !== undefined && {
      model_messages: { ...row.model_messages, instructions_template: model.baseInstructions },
    }),
  };
}
