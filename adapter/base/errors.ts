/** A failure that the user can put right. Its message names the cause and the next step, and is shown with no stack. */
export class UserError extends Error {
  override name = 'UserError';
}

export function errorMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // Most of the adapter loads on first use, which may come after an update has replaced its files.
  const isOutdated = errorCode(error) === 'ERR_MODULE_NOT_FOUND';
  return isOutdated ? `${message}. If Lockstep has been updated, restart Codex and \`gateway serve\`.` : message;
}

/** The code of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/**
 * Runs a rule that nobody waits for, such as one on an engine's frame. A new engine may send a shape that the rule does
 * not expect, and the frame still goes on.
 */
export function forgiving(what: string, rule: () => unknown): void {
  try {
    const running = rule();
    if (running instanceof Promise) running.catch((error: unknown) => report(what, error));
  } catch (error) {
    report(what, error);
  }
}

/** For a process that holds chats. Node would end it, and every chat with it, over one promise that nobody awaited. */
export function forgiveStrayRejections(): void {
  process.on('unhandledRejection', (error) => report('a task in the background', error));
}

function report(what: string, error: unknown): void {
  console.error(`gateway: could not follow ${what}:`, error);
}
