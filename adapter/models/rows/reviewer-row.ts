import type { Config } from '../../config/config-schema.js';
import { defaultEffort } from './reasoning-levels.js';
import { omitFields, pickFields, type Row } from './row.js';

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
export function reviewerRow(reviewer: Row, aliases: readonly Row[], config: Pick<Config, 'reviewer'>): Row {
  const worker = aliases.find(({ slug }) => slug === config.reviewer);
  if (!worker) return reviewer;
  return {
    ...omitFields(reviewer, ABILITY_FIELDS),
    ...pickFields(worker, ABILITY_FIELDS),
    default_reasoning_level: defaultEffort(worker.supported_reasoning_levels, reviewer.default_reasoning_level),
  };
}
