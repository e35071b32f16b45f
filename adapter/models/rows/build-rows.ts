import { listAliases } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import { omitFields, pickFields, REVIEWER_SLUG, type Row } from '../../responses/catalog-row.js';
import { refuseNativeAliases, reviewer } from '../native/resolve-model.js';
import { aliasRow, defaultEffort, type RowSources } from './alias-row.js';
import { needsNodeReplReview } from './strictest-review.js';

export interface Rows {
  /** One for each alias, in the order of the config. */
  aliases: Row[];
  /** The native rows, for sub-agents and the reviewer. */
  carried: Row[];
}

export function buildRows(sources: RowSources): Rows {
  const { config, native } = sources;
  refuseNativeAliases(config, native);

  const aliases = listAliases(config).map((entry) => aliasRow(entry, sources));
  const carried = native
    .toSorted((a, b) => a.priority - b.priority)
    .map((row) => (row.slug === REVIEWER_SLUG ? reviewerRow(row, aliases, config) : row))
    .map((row) => ({ ...row, supports_search_tool: false }));

  // The engine names only its first few models to an agent that may spawn another, so the aliases lead.
  const rows = [...aliases, ...carried].map((row, priority) => forExecutor({ ...row, priority }, sources));
  return { aliases: rows.slice(0, aliases.length), carried: rows.slice(aliases.length) };
}

function forExecutor(row: Row, { config, codeMode }: RowSources): Row {
  // With `comp_hash`, a change of model first compacts on the old one. A template makes `base_instructions` dead weight.
  const unwanted =
    row.model_messages?.instructions_template == null ? ['comp_hash'] : ['comp_hash', 'base_instructions'];
  return {
    ...omitFields(row, unwanted),
    max_context_window: row.max_context_window ?? row.context_window,
    tool_mode: codeMode ? row.tool_mode : 'direct',
    // Left to choose, the engine picks a reviewer by how it is signed in, and lacking that row, the model under review.
    auto_review_model_override: row.auto_review_model_override ?? REVIEWER_SLUG,
    node_repl_disabled: row.node_repl_disabled === true || (needsNodeReplReview(row) && !reviewer(config)),
  };
}

/** What the model that does the reviewing can take. */
const ABILITY_FIELDS = [
  'supported_reasoning_levels',
  'support_verbosity',
  'input_modalities',
  'context_window',
  'max_context_window',
  'auto_compact_token_limit',
  'tool_mode',
  'use_responses_lite',
  'supports_image_detail_original',
];

/** The reviewer keeps OpenAI's review policy. When an alias does its work, it gets that alias's abilities. */
function reviewerRow(reviewer: Row, aliases: readonly Row[], config: Pick<Config, 'reviewer'>): Row {
  const worker = aliases.find(({ slug }) => slug === config.reviewer);
  if (!worker) return reviewer;
  return {
    ...omitFields(reviewer, ABILITY_FIELDS),
    ...pickFields(worker, ABILITY_FIELDS),
    default_reasoning_level: defaultEffort(worker.supported_reasoning_levels, reviewer.default_reasoning_level),
  };
}
