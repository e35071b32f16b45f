import fc from 'fast-check';
import type { CaseResult } from '../../runner/run-case.js';
import { planBatch } from './plan-sequence.js';
import type { Sequence } from './step.js';
import type { Wishes } from './wishes.js';

export interface Finding {
  sequence: Sequence;
  result: CaseResult;
}

/** Each run starts the engines twice, so this is about two minutes. */
const MAX_SHRINK_RUNS = 60;

/** Halves a failing batch while a half fails, and has fast-check shrink the rest. Undefined if it never fails again. */
export async function shrink(
  batch: Wishes[],
  source: fc.Arbitrary<Wishes>,
  run: (sequence: Sequence) => Promise<CaseResult>,
): Promise<Finding | undefined> {
  const verdicts = new Map<string, boolean>();
  let smallest: Finding | undefined;
  const fails = async (sequence: Sequence): Promise<boolean> => {
    // Most smaller wishes plan the same steps.
    const key = JSON.stringify(sequence);
    if (!verdicts.has(key) && verdicts.size < MAX_SHRINK_RUNS) {
      const result = await run(sequence);
      verdicts.set(key, result.verdict === 'fail');
      if (result.verdict === 'fail' && sequence.steps.length <= (smallest?.sequence.steps.length ?? Infinity))
        smallest = { sequence, result };
    }
    return verdicts.get(key) ?? false;
  };

  let suspects = batch;
  while (suspects.length > 1) {
    const [front, back] = [suspects.slice(0, suspects.length >> 1), suspects.slice(suspects.length >> 1)];
    if (await fails(planBatch(front))) suspects = front;
    else if (await fails(planBatch(back))) suspects = back;
    else break;
  }
  // Where neither half fails, sequences of both take part, and are shrunk together.
  const batches = fc.array(source, { minLength: 1, maxLength: suspects.length });
  const holds = fc.asyncProperty(batches, async (some) => !(await fails(planBatch(some))));
  await fc.check(holds, { examples: [[suspects]], numRuns: 1 });
  return smallest;
}
