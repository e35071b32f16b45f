import { CannotRun, CheckFailure } from '../support/errors.js';
import { describeSummary } from './describe-summary.js';
import type { Bench } from './suite.js';
import { SUITES } from './suites.js';
import { summarise, type Summary } from './summarise.js';

/** Runs suites one after another, and prints each figure as it comes, or all of them as JSON. */
export async function runSuites(names: string[], bench: Bench, { json = false }): Promise<void> {
  if (process.platform !== 'linux') throw new CannotRun('The benchmarks read /proc, so they need Linux.');
  const results: (Summary & { suite: string })[] = [];
  for (const [suite, { load }] of Object.entries(SUITES)) {
    if (names.length > 0 && !names.includes(suite)) continue;
    console.error(`Measuring ${suite}…`);
    try {
      for await (const measurement of (await load()).default(bench)) {
        const summary = summarise(measurement);
        results.push({ suite, ...summary });
        if (!json) console.log(`${describeSummary(summary)}\n`);
      }
    } catch (error) {
      const isAssertion = error instanceof Error && 'matcherResult' in error;
      throw isAssertion ? new CheckFailure(`A check of the suite ${suite} failed: ${error.message}`) : error;
    }
  }
  if (json) console.log(JSON.stringify(results, undefined, 2));
}
