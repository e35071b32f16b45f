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
