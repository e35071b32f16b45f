import type { Quirk } from '../kit/exchange.js';

/** DeepSeek and Kimi want `reasoning_content` beside every call, also one that another model made. */
export const reasoningRequired: Quirk = {
  name: 'reasoning_required',
  sign: /reasoning_content.{0,60}(must be passed|is missing)|missing .?reasoning_content/i,
};

/** Others stream their reasoning, yet refuse to take it back. */
export const reasoningRefused: Quirk = {
  name: 'reasoning_refused',
  sign: /(unsupported|not permitted|extra_forbidden|unknown|unrecognized).{0,120}reasoning(?!_effort)|reasoning(?!_effort).{0,60}(unsupported|not permitted|not allowed)/i,
};

/** Gemini wants a signature on every call, and documents a stand-in for calls that another model made. */
export const signatureRequired: Quirk = { name: 'signature_required', sign: /missing a .?thought_signature/i };

/** OpenAI's reasoning models know the limit only by its newer name, which many other servers ignore. */
export const newerLimitName: Quirk = { name: 'newer_limit_name', sign: /max_completion_tokens/i };

/** Mistral's ids are nine letters and digits. */
export const shortCallIds: Quirk = {
  name: 'short_call_ids',
  sign: /length of 9|(tool.?call.?id|call id).{0,80}\b9\b/i,
};

/** Mistral's models let the user speak only after the assistant, never straight after a result. */
export const strictTurns: Quirk = {
  name: 'strict_turns',
  sign: /role .{0,2}user.{0,2} after role .{0,2}tool|roles must alternate/i,
};

/** Beside calls the field is optional, and a null is refused more often than its absence. */
export const contentRequired: Quirk = {
  name: 'content_required',
  sign: /(?<!_)content\b.{0,60}\b(required|missing)|(required|missing)\b.{0,60}(?<!_)content\b/i,
};

/** A model that cannot think, or not at this level. It is left to its own choice for the turn. */
export const noEffort: Quirk = { name: 'no_effort', sign: /reasoning_effort|not support thinking/, passing: true };

export const noStreamOptions: Quirk = { name: 'no_stream_options', sign: /stream_options/ };

export const noParallelSetting: Quirk = { name: 'no_parallel_setting', sign: /parallel_tool_calls/ };

export const noCacheSetting: Quirk = { name: 'no_cache_setting', sign: /cache_control/ };
