import { jsonText } from '../../base/files.js';
import { countStatuses } from '../../evidence/summary/statuses.js';
import type { Summary } from '../../evidence/summary/summary.js';

export const json = ({ cases, ...summary }: Summary, out: string): string =>
  jsonText({
    summaryVersion: 1,
    ...summary,
    receipts: out,
    counts: Object.fromEntries(countStatuses(cases)),
    cases: cases.map(({ receipt, ...found }) => ({ ...found, durationMs: receipt?.durationMs })),
  });
