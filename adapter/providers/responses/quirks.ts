import type { Exchange, Quirk } from '../kit/exchange.js';
import { mendRequest } from '../kit/translation/common-quirks.js';

/** OpenAI's older models know neither namespaces nor freeform tools. */
export const functionsOnly: Quirk = {
  name: 'functions_only',
  sign: /unknown variant .(custom|namespace)|(tool|tools)\b.{0,60}(\b(custom|namespace)\b.{0,60}(not supported|unsupported)|(must|should) be .{0,2}function)|(unsupported|invalid|unknown).{0,40}\b(custom|namespace)\b/i,
};

/** The chat templates of many local models take one system message, at the start. */
export const oneSystemMessage: Quirk = {
  name: 'leading_instructions',
  sign: /system message must be at the beginning|unexpected message role|\brole\b.{0,60}developer|developer.{0,60}\brole\b/i,
};

/** Codex writes a field that has no value as `null`, which strict servers take for a value of the wrong type. */
export const noNulls: Quirk = { name: 'no_nulls', sign: /\b(null|none)\b/i, suspect: true };

/** OpenAI gives summaries only to a verified organisation. */
export const noSummary: Quirk = {
  name: 'no_summary',
  sign: /reasoning[. _]summar/i,
  mend: mendRequest(({ reasoning }) => ({ reasoning: reasoning && { ...reasoning, summary: undefined } })),
};

/** Settings that an answer can do without. A refusal that names one has it left out. */
export const refusedSettings = 'client_metadata prompt_cache_key include parallel_tool_calls service_tier'
  .split(' ')
  .map((field): Quirk => ({
    name: `no_${field}`,
    sign: new RegExp(field.includes('_') ? field : `['"\`]${field}['"\`]`),
    mend: mendRequest(() => ({ [field]: undefined })),
  }));

export function takesFunctionsOnly({ knowsCodex, quirks }: Exchange): boolean {
  return !knowsCodex || quirks.has(functionsOnly);
}
