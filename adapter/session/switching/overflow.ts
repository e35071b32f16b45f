import type { Config } from '../../config/config-schema.js';
import { CLAUDE, tokenizerFamily } from '../../models/tokenizer-family.js';
import type { Row } from '../../responses/catalog-row.js';

/** The size of a history, as one model counted it. */
interface TokenCount {
  tokens: number;
  model: string;
}

export interface Overflow {
  needed: number;
  capacity: number;
}

/** The share of a window that the engine lets a chat fill, where the row states none. */
const USABLE_PERCENT = 95;

/** By how much a history would overflow the model of this row. Undefined if it fits, or if the row states no window. */
export function overflow(config: Pick<Config, 'providers'>, count: TokenCount, row: Row): Overflow | undefined {
  if (row.context_window == null) return undefined;
  const percent = growthPercent(tokenizerFamily(config, count.model), tokenizerFamily(config, row.slug));
  const needed = Math.ceil((count.tokens * percent) / 100);
  const capacity = Math.floor((row.context_window * (row.effective_context_window_percent ?? USABLE_PERCENT)) / 100);
  return needed > capacity ? { needed, capacity } : undefined;
}

/** Claude makes the most tokens of a text, so its count is an upper bound for the others. */
function growthPercent(from: string, to: string): number {
  if (from === to || from === CLAUDE) return 100;
  return to === CLAUDE ? 170 : 125;
}
