import type { Alias } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import { typeOf } from '../../providers/provider-types.js';
import type { ReasoningLevel, Row } from '../../responses/catalog-row.js';
import { plainRow } from './plain-row.js';
import { twinRow } from './twin-row.js';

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
