import { awakeTimeout } from '../../base/awake-timeout.js';
import type { Valve } from '../../wire/peer.js';

const MAX_WAITING = 1024;
const MAX_WAITING_BYTES = 32 * 2 ** 20;
/** Clients give a request up after this long, so the next one need not wait any longer. */
const MAX_HOLD_MS = 30_000;

/** Handles one request. The next in its lane starts when it returns, settles, or calls `release`. */
export type Task = (release: () => void) => Promise<void> | void;

/** Keeps the requests about one chat in order while a handler waits for something, without delaying other chats. */
export class Lanes {
  readonly #lanes = new Map<string | undefined, { task: Task; bytes: number }[]>();
  #waiting = 0;
  #waitingBytes = 0;

  constructor(private readonly source: Valve) {}

  add(key: string | undefined, bytes: number, task: Task): void {
    const lane = this.#lanes.get(key);
    (lane ?? this.#lanes.set(key, []).get(key))?.push({ task, bytes });
    this.#count(1, bytes);
    if (!lane) this.#advance(key);
  }

  /** Waits until every request that has come so far is on its way. */
  async settled(): Promise<void> {
    await Promise.all(
      [...this.#lanes.keys()].map((key) => new Promise<void>((done) => this.add(key, 0, () => done()))),
    );
  }

  #advance(key: string | undefined): void {
    const lane = this.#lanes.get(key) ?? [];
    for (let next = lane.shift(); next; next = lane.shift()) {
      this.#count(-1, -next.bytes);
      if (this.#holds(next.task, () => this.#advance(key))) return;
    }
    this.#lanes.delete(key);
  }

  /** Runs a task. If it is still busy on return, `then` is called once it lets go. */
  #holds(task: Task, then: () => void): boolean {
    let cancel: (() => void) | undefined = undefined;
    let released = false;
    const release = (): void => {
      if (released) return;
      released = true;
      if (!cancel) return;
      cancel();
      queueMicrotask(then);
    };
    const running = task(release);
    if (!running || released) return false;
    cancel = awakeTimeout(release, MAX_HOLD_MS);
    void running.finally(release);
    return true;
  }

  #count(requests: number, bytes: number): void {
    this.#waiting += requests;
    this.#waitingBytes += bytes;
    if (this.#waiting > MAX_WAITING || this.#waitingBytes > MAX_WAITING_BYTES) this.source.shut(this);
    else this.source.open(this);
  }
}
