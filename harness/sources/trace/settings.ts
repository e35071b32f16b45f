/** The Codex settings whose value is a model's name or one of a few words. They say nothing private and start nothing. */
export const PLAIN_SETTINGS = [
  'model',
  'model_reasoning_effort',
  'model_reasoning_summary',
  'model_verbosity',
  'plan_mode_reasoning_effort',
  'review_model',
  'service_tier',
  'personality',
  'approval_policy',
  'approvals_reviewer',
  'sandbox_mode',
  'web_search',
];
