import type { Alias } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import { typeOf } from '../../providers/provider-types.js';
import { omitFields, pickFields, type ReasoningLevel, type Row } from '../../responses/catalog-row.js';
import { plainRow } from './plain-row.js';

export interface RowSources {
  config: Config;
  native: readonly Row[];
  listings?: ReadonlyMap<Provider, { models: readonly Row[] }> | undefined;
  /** Whether the engine that will load the rows can run Code Mode. */
  codeMode: boolean;
  /** Gives no alias the row of its native twin. */
  plain?: boolean;
}

/** The row of one alias. The config has the last word, over the provider's listing and the native twin. */
export function aliasRow(entry: Alias, { native, listings, plain }: RowSources): Row {
  const { alias, provider, model } = entry;
  const { servesNative = false } = typeOf(provider);
  const isUpstream = (row: Row): boolean => servesNative && row.slug === model.upstream;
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

const DESCRIPTIONS = new Map([
  ['none', 'Answers without thinking'],
  ['minimal', 'Barely thinks'],
  ['low', 'Thinks briefly'],
  ['medium', 'Thinks enough for everyday tasks'],
  ['high', 'Thinks longer, for hard tasks'],
  ['xhigh', 'Thinks much longer'],
  ['max', 'Thinks as long as it can'],
]);

/** Describes the config's efforts, in the provider's words where it has some. */
function describeEfforts(efforts: readonly string[], stated: readonly ReasoningLevel[]): ReasoningLevel[] {
  return efforts.map(
    (effort) =>
      stated.find((level) => level.effort === effort) ?? { effort, description: DESCRIPTIONS.get(effort) ?? effort },
  );
}

/** The preferred effort if it is offered, else medium, else the one in the middle. */
export function defaultEffort(levels: readonly ReasoningLevel[], preferred?: string | null): string | undefined {
  const offered = levels.map(({ effort }) => effort);
  return (
    [preferred ?? 'medium', 'medium'].find((effort) => offered.includes(effort)) ?? offered[(offered.length - 1) >> 1]
  );
}

/** What makes a model behave as it does natively: its prompt, its tools and how it is reviewed. */
const NATIVE_FIELDS = [
  'base_instructions',
  'model_messages',
  'include_skills_usage_instructions',
  'include_plugin_usage_instructions',
  'include_apps_usage_instructions',
  'tool_mode',
  'apply_patch_tool_type',
  'shell_type',
  'default_reasoning_level',
  'default_verbosity',
  'default_reasoning_summary',
  'support_verbosity',
  'effective_context_window_percent',
  'truncation_policy',
  'web_search_tool_type',
  'node_repl_disabled',
  'node_repl_auto_review_required',
  'guardian',
  'auto_review_model_override',
  'requires_sandboxed_review',
  'model_specialty',
];

/** These belong to an account, so the native account's say nothing of another. */
const TIER_FIELDS = ['additional_speed_tiers', 'service_tiers', 'default_service_tier'];

/** Notices that steer the user to a native model. */
const NOTICE_FIELDS = ['upgrade', 'availability_nux', 'available_access_programs'];

/**
 * The row of a native model that a second subscription serves, before the config is applied.
 * Until that subscription has listed the model, the native row stands in for its listing.
 */
function twinRow({ provider }: Alias, twin: Row, listed: Row = omitFields(twin, TIER_FIELDS)): Row {
  const maximum = listed.max_context_window ?? listed.context_window;
  const fits = twin.context_window != null && twin.context_window <= (maximum ?? Infinity);
  return {
    ...omitFields(listed, [...NATIVE_FIELDS, ...NOTICE_FIELDS]),
    ...pickFields(twin, NATIVE_FIELDS),
    context_window: fits ? twin.context_window : (listed.context_window ?? maximum),
    supports_search_tool: provider.toolSearch === 'bridge' && twin.supports_search_tool === true,
  };
}
