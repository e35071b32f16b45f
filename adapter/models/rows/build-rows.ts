import { listAliases } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import { refuseNativeAliases } from '../refuse-native-aliases.js';
import { reviewer, REVIEWER_SLUG } from '../resolve-model.js';
import { aliasRow } from './alias-row.js';
import { reviewerRow } from './reviewer-row.js';
import { omitFields, type Row } from './row.js';
import { needsNodeReplReview } from './strictest-review.js';

export interface RowSources {
  config: Config;
  native: readonly Row[];
  listings?: ReadonlyMap<Provider, { models: readonly Row[] }> | undefined;
  /** Whether the engine that will load the rows can run Code Mode. */
  codeMode: boolean;
  /** Gives no alias the row of its native twin. */
  plain?: boolean;
}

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
