import type { Quirk } from '../kit/exchange.js';

/**
 * Newer models tie each thinking block to the tools, instructions and messages before it. Codex changes those in the
 * course of a chat, so Anthropic is asked to drop the blocks that no longer fit.
 */
export const boundThinking: Quirk = { name: 'bound_thinking', sign: /prefix_mismatch_behavior/ };

/** Models up to Claude 4.5 take a token budget where later ones take an effort. */
export const thinkingBudget: Quirk = {
  name: 'thinking_budget',
  sign: /^(?!.*\buse .?thinking\.type\.adaptive).*\badaptive\b|support the effort|output_config(\.effort|:)/is,
};

/** Older Claude models, DeepSeek and Kimi cannot start to think in the middle of a turn that another model began. */
export const unsignedStep: Quirk = {
  name: 'unsigned_step',
  sign: /expected .?thinking.? or .?redacted_thinking|thinking mode must be passed back|reasoning_content is missing/i,
  passing: true,
};

/** Claude Sonnet 5.5 has another name for no thinking. */
export const thinksBetweenTools: Quirk = { name: 'thinks_between_tools', sign: /between_tools/ };

/** Claude Opus 5.5 and Fable cannot stop thinking. Their docs give the lowest effort in its place. */
export const alwaysThinks: Quirk = {
  name: 'always_thinks',
  sign: /thinking.{0,60}(disabled|between_tools)|disabled.{0,60}thinking/i,
};

/** A server that knows no setting for thinking. */
export const noThinkingSetting: Quirk = {
  name: 'no_thinking_setting',
  sign: /^(?!.*messages\.\d).*\bthinking\b/is,
  passing: true,
};
