import { isObject } from '../base/json.js';

/** The model that the engine asks to review an action. Without its row, a chat's model reviews itself. */
export const REVIEWER_SLUG = 'codex-auto-review';

/**
 * One entry of an engine's model catalog, which is also what a server for Codex lists at `GET /models`. The protocol
 * does not publish this type, so only the fields that Lockstep reads or sets are named. A row that came from an engine
 * keeps its other fields.
 */
export interface Row {
  slug: string;
  display_name: string;
  description?: string | null;
  visibility: string;
  supported_in_api: boolean;
  priority: number;

  base_instructions?: string;
  model_messages?: ModelMessages | null;
  include_skills_usage_instructions?: boolean;

  supported_reasoning_levels: ReasoningLevel[];
  default_reasoning_level?: string | null;
  default_reasoning_summary?: string;
  support_verbosity: boolean;
  input_modalities?: string[];

  context_window?: number | null;
  max_context_window?: number | null;
  effective_context_window_percent?: number;
  auto_compact_token_limit?: number | null;
  truncation_policy: { mode: string; limit: number };

  tool_mode?: string | null;
  shell_type: string;
  apply_patch_tool_type?: string | null;
  experimental_supported_tools: string[];
  supports_search_tool?: boolean;
  multi_agent_version?: string | null;

  node_repl_disabled?: boolean;
  node_repl_auto_review_required?: boolean;
  requires_sandboxed_review?: boolean;
  guardian?: Record<string, unknown> | null;
  auto_review_model_override?: string | null;
  model_specialty?: string | null;

  additional_speed_tiers?: string[];
  service_tiers?: { id: string; name: string; description: string }[];
  default_service_tier?: string | null;

  [field: string]: unknown;
}

export interface ReasoningLevel {
  effort: string;
  description: string;
}

interface ModelMessages {
  instructions_template?: string | null;
  confirmation_policies?: unknown;
  guardian_v2?: unknown;
  [message: string]: unknown;
}

/** The named fields that a row states. */
export function pickFields(row: Partial<Row> | undefined, fields: readonly string[]): Partial<Row> {
  return Object.fromEntries(
    Object.entries(row ?? {}).filter(([name, value]) => fields.includes(name) && value != null),
  );
}

export function omitFields(row: Row, fields: readonly string[]): Row {
  return Object.fromEntries(Object.entries(row).filter(([name]) => !fields.includes(name))) as Row;
}

/** The rows of a `{models: [...]}` document. Entries that no engine could take for a row are left out. */
export function rowsIn(document: unknown): Row[] {
  const models = (document as { models?: unknown } | null | undefined)?.models;
  return Array.isArray(models) ? models.filter(isRow) : [];
}

function isRow(value: unknown): value is Row {
  const row = value as Partial<Row> | null;
  return (
    typeof row?.slug === 'string' &&
    isListOf(row.supported_reasoning_levels, (level) => isObject(level) && typeof level.effort === 'string') &&
    isListOf(row.input_modalities ?? [], (modality) => typeof modality === 'string')
  );
}

function isListOf(value: unknown, isEntry: (entry: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(isEntry);
}
