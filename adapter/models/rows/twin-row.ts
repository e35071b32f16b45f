import type { Alias } from '../../config/aliases.js';
import { omitFields, pickFields, type Row } from '../../responses/catalog-row.js';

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
export function twinRow({ provider }: Alias, twin: Row, listed: Row = omitFields(twin, TIER_FIELDS)): Row {
  const maximum = listed.max_context_window ?? listed.context_window;
  const fits = twin.context_window != null && twin.context_window <= (maximum ?? Infinity);
  return {
    ...omitFields(listed, [...NATIVE_FIELDS, ...NOTICE_FIELDS]),
    ...pickFields(twin, NATIVE_FIELDS),
    context_window: fits ? twin.context_window : (listed.context_window ?? maximum),
    supports_search_tool: provider.toolSearch === 'bridge' && twin.supports_search_tool === true,
  };
}
