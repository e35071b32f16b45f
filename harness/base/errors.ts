/** The harness could not do its job: bad input, or something missing. Exit code 2. */
export class CannotRun extends Error {
  override name = 'CannotRun';
}

/** The thing being judged broke a rule. Exit code 1. */
export class CheckFailure extends Error {
  override name = 'CheckFailure';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const EXIT_CODES = { pass: 0, fail: 1, error: 2 };
