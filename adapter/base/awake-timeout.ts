const STEP_MS = 1000;

/**
 * A time limit that counts only while this process runs. A plain timer would fire as soon as the machine woke from
 * sleep, before the engine that it waits for had had its time. Keeps no process alive. Gives the function that cancels it.
 */
export function awakeTimeout(expire: () => void, milliseconds: number): () => void {
  let timer: NodeJS.Timeout;
  // However long a sleep lasts, it uses up one step.
  const wait = (left: number): void => {
    timer = setTimeout(() => (left > STEP_MS ? wait(left - STEP_MS) : expire()), Math.min(left, STEP_MS)).unref();
  };
  wait(milliseconds);
  return () => clearTimeout(timer);
}
