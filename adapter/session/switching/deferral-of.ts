import { readValue } from '../../wire/json-spans.js';
import type { Reply } from '../../wire/messages.js';

export type Deferral = 'context' | 'review_group' | 'not_applied' | 'error';

/** Why the engine left a turn on its model, by its answer to `turn/settings/update`. Undefined if it moved the turn. */
export function deferralOf(reply: Reply): Deferral | undefined {
  if (reply.ok) return reply.read('status') === 'applied' ? undefined : 'not_applied';
  // The engine alone knows which models are reviewed alike. It words each such refusal this way, and gives it no code.
  return String(readValue(reply.bytes, ['error', 'message'])).includes('the destination changes')
    ? 'review_group'
    : 'error';
}
