import type { Comparison } from '../../evidence/formats/comparison-schema.js';
import type { TranscriptFile } from '../../evidence/formats/transcript-schema.js';
import type { CaseSummary, Summary } from '../../evidence/summary/summary.js';

/** What the page reads when it opens. It is small: the bulk of each case waits in a bundle. */
export interface PageData extends Omit<Summary, 'cases'> {
  cases: ListedCase[];
  comparison?: Comparison;
}

export interface ListedCase extends Pick<CaseSummary, 'leg' | 'scenario' | 'name' | 'status' | 'blocks' | 'reason'> {
  /** The first line of what went wrong. */
  gist?: string;
  /** The bundle that holds the rest of it, and its place there. */
  at: [number, number];
}

export interface CaseDetail extends Pick<CaseSummary, 'receipt' | 'repeat'> {
  transcripts?: TranscriptFile;
}

/** The JSON text of a list of `CaseDetail`, cut into pieces that are each stored once. */
export interface Bundle {
  pieces: string[];
  order: number[];
}
