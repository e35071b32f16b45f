import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { Caller } from '../../responses/caller.js';
import type { Failure, PassingKind } from '../../responses/failure.js';

/** A shorter pause passes unseen. */
const NOTICE_AFTER_MS = 1000;
const NOTICE_EVERY_MS = 15_000;

interface Rule {
  /** The gateway gives up once it has tried this often and for this long. */
  tries: number;
  seconds: number;
  /** The pause doubles from the first value to the second. */
  pausesMs: [number, number];
}

/**
 * Codex alone sends a request 30 times in 25 seconds after a server's error, and 6 times in 7 seconds after most other
 * faults. No rule is shorter in either respect. The scenario `patience` runs the two side by side.
 */
const RULES: Record<PassingKind, Rule> = {
  limit: { tries: 6, seconds: 60, pausesMs: [1000, 8000] },
  busy: { tries: 30, seconds: 28, pausesMs: [250, 1000] },
  loading: { tries: 30, seconds: 600, pausesMs: [1000, 2000] },
  broken: { tries: 6, seconds: 7, pausesMs: [250, 4000] },
  denied: { tries: 6, seconds: 7, pausesMs: [250, 4000] },
  unreachable: { tries: 30, seconds: 60, pausesMs: [250, 2000] },
  offline: { tries: 30, seconds: 600, pausesMs: [1000, 5000] },
};

/** For a program that has retries and a deadline of its own. */
const BRIEF: Rule = { tries: 3, seconds: 0, pausesMs: [500, 1000] };

/** A provider that asks for more has a spent quota, and the user will want to pick another model. */
const LONGEST_WAIT_MS = { full: 300_000, brief: 20_000 };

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
  async pass(reply: Writable): Promise<boolean> {
    const pause = this.#until - Date.now();
    if (pause > 0 && !reply.destroyed)
      await once(reply, 'close', { signal: AbortSignal.timeout(pause) }).catch(() => {});
    return !reply.destroyed;
  }
}

/** How long one request is tried again. Each kind of fault has its own allowance, so that none uses up another's. */
export class Patience {
  readonly #faults = new Map<PassingKind, { tries: number; since: number }>();

  constructor(private readonly extent: 'full' | 'brief') {}

  /** The pause before the next attempt. Undefined if the user should hear of the failure now. */
  pauseMs(failure: Failure, now = Date.now()): number | undefined {
    const { waitMs } = failure;
    const kind = (failure.kind === 'request' && failure.otherwise) || failure.kind;
    if (!isPassing(kind) || (this.extent === 'brief' && kind === 'denied')) return undefined;
    const { tries, seconds, pausesMs } = this.extent === 'full' ? RULES[kind] : BRIEF;
    const fault = this.#faults.get(kind) ?? { tries: 0, since: now };
    this.#faults.set(kind, fault);
    // A server that keeps asking for no pause at all is not waiting for anything.
    const isTimeUp = waitMs === 0 || now - fault.since >= seconds * 1000;
    if ((++fault.tries >= tries && isTimeUp) || (waitMs ?? 0) > LONGEST_WAIT_MS[this.extent]) return undefined;

    const pause = Math.min(pausesMs[0] * 2 ** (fault.tries - 1), pausesMs[1]);
    if (waitMs === undefined) return pause;
    return fault.tries < tries ? waitMs : Math.max(waitMs, pause);
  }
}

function isPassing(kind: string): kind is PassingKind {
  return kind in RULES;
}
