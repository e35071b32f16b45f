import { z } from 'zod';
import { isObject } from '../../base/json.js';
import type { Judgement } from '../../compare/declarations.js';
import type { ComparedSide, Transcript } from '../../compare/transcript.js';
import { type CaseReceipt, difference, failure } from './receipt-schema.js';

/** The file beside a receipt that holds what both sides of one case showed. */
export interface TranscriptFile extends Judgement {
  transcriptVersion: 1;
  case: string;
  failure?: CaseReceipt['failure'];
  sides: Partial<Record<ComparedSide, { transcript: Transcript; timeline: string[] }>>;
}

// The frames are the engine's, so only the lanes that hold them are checked.
const entries = z.array(z.custom(isObject));
const lanes = z.record(z.string(), entries);
const side = z.object({
  transcript: z.looseObject({
    calls: entries,
    chats: lanes,
    notices: lanes,
    upstream: lanes,
    files: z.custom(isObject),
  }),
  timeline: z.array(z.string()),
});

export const transcriptSchema = z.object({
  transcriptVersion: z.literal(1),
  case: z.string(),
  failure: failure.optional(),
  differences: z.array(difference),
  stale: z.array(difference.required({ reason: true })),
  sides: z.object({ direct: side.optional(), adapter: side.optional() }),
}) as z.ZodType<TranscriptFile>;
