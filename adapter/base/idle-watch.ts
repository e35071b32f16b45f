const MAX_PAUSE_MS = 10_000;

interface Options {
  /** How long to wait after the last user has left. Each later pause is twice as long, up to ten seconds. */
  pauseMs: number;
  mayEnd: () => Promise<boolean>;
  end: () => void;
}

/** Ends something once nobody uses it and `mayEnd` agrees. A user who comes during that question prevents it. */
export class IdleWatch {
  #users = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: Options) {
    this.#wait(options.pauseMs);
  }

  /** Counts a user, until the function that it gives is called. */
  enter(): () => void {
    this.#users++;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return () => {
      if (--this.#users === 0) this.#wait(this.options.pauseMs);
    };
  }

  #wait(pauseMs: number): void {
    const ask = async (): Promise<void> => {
      const agreed = await this.options.mayEnd().catch(() => false);
      if (this.#timer !== timer) return;
      if (agreed) this.options.end();
      else this.#wait(Math.min(2 * pauseMs, MAX_PAUSE_MS));
    };
    const timer = setTimeout(() => void ask(), pauseMs).unref();
    this.#timer = timer;
  }
}
