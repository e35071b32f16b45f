import type { RunContext } from '../../runner/stage/run-context.js';

/** One quantity, sampled for each of several subjects in the same run. */
export interface Measurement {
  what: string;
  unit: string;
  /** By subject, such as `direct` and `adapter`. */
  samples: Record<string, number[]>;
  ratios: Ratio[];
}

/** The median of one subject over that of another. */
export interface Ratio {
  of: string;
  to: string;
  /** A subject whose median is first taken from both, to compare the time that each adds to it. */
  above?: string;
  /** `orWithin` also accepts a median that is at most this much higher, in the measurement's unit. */
  goal?: { atMost: number; orWithin?: number } | { atLeast: number };
}

export interface Bench {
  context: RunContext;
  /** How many samples to take of each subject. */
  rounds: number;
  /** Small inputs: enough to see that a suite works, and no basis for a figure. */
  quick: boolean;
  /** Whether to install opencodex and measure it too. */
  opencodex: boolean;
}

/** Yields each measurement as it is made, and throws if a subject gives a wrong answer. */
export type Suite = (bench: Bench) => AsyncIterable<Measurement>;
