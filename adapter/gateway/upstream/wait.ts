import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Caller } from '../../responses/caller.js';
import type { Failure } from '../../responses/failure.js';
import { Patience } from './patience.js';

/** A shorter pause passes unseen. */
const NOTICE_AFTER_MS = 1000;
const NOTICE_EVERY_MS = 15_000;

/**
 * The pauses between the attempts at one answer. The only wait that Codex shows is its own retry, so the gateway fails
 * the response with a code that Codex retries, and the same wait goes on when the request comes again.
 */
export class Wait {
  readonly #patience: Patience;
  #until = 0;
  #notices = 0;
  #lastNotice = 0;

  constructor({ isCodex, isLeavingModel }: Caller) {
    this.#patience = new Patience(isCodex && !isLeavingModel ? 'full' : 'brief');
  }

  /** Sets the time of the next attempt. False if there is to be none. */
  schedule(failure: Failure): boolean {
    const pause = this.#patience.pauseMs(failure);
    this.#until = Date.now() + Math.ceil(pause ?? 0);
    return pause !== undefined;
  }

  /** The error that tells the user of the pause, if one is due. The engine's last retry is left to the engine. */
  notice({ kind, message }: Failure, { retries }: Caller): { code: string; message: string } | undefined {
    const now = Date.now();
    const seconds = Math.round((this.#until - now) / 1000);
    const isDue = this.#until - now > 0.9 * NOTICE_AFTER_MS && now - this.#lastNotice >= NOTICE_EVERY_MS;
    if (!isDue || this.#notices >= retries - 1) return undefined;
    this.#notices++;
    this.#lastNotice = now;
    const code = kind === 'limit' ? 'rate_limit_exceeded' : 'server_error';
    return { code, message: `${message}\nLockstep keeps trying. The next attempt is in ${seconds} s.` };
  }

  /** Waits for the time of the next attempt. False if the caller has left. */
  async pass(reply: ServerResponse): Promise<boolean> {
    const pause = this.#until - Date.now();
    if (pause > 0 && !reply.destroyed)
      await once(reply, 'close', { signal: AbortSignal.timeout(pause) }).catch(() => {});
    return !reply.destroyed;
  }
}
