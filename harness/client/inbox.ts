import type { Frame } from '../protocol/frames.js';

type Test = (frame: Frame) => boolean;

/** Notifications and requests from the engine. A wait finds a frame whether it has come already or is still to come. */
export class Inbox {
  readonly all: Frame[] = [];
  readonly #untaken = new Map<string | undefined, Frame[]>();
  readonly #waits = new Set<{ method: string; test: Test; resolve: (frame: Frame) => void }>();
  /** Hears every frame, and takes none. */
  onAdd?: (frame: Frame) => void;

  add(frame: Frame): void {
    this.all.push(frame);
    this.onAdd?.(frame);
    for (const wait of this.#waits) {
      if (wait.method !== frame.method || !wait.test(frame)) continue;
      this.#waits.delete(wait);
      return wait.resolve(frame);
    }
    this.#queue(frame.method).push(frame);
  }

  /** The first matching frame that no other wait has taken. */
  async take(method: string, test: Test): Promise<Frame> {
    const queue = this.#queue(method);
    const index = queue.findIndex(test);
    const [found] = index === -1 ? [] : queue.splice(index, 1);
    return found ?? new Promise((resolve) => this.#waits.add({ method, test, resolve }));
  }

  clear(): void {
    this.all.length = 0;
    this.#untaken.clear();
  }

  #queue(method: string | undefined): Frame[] {
    const queue = this.#untaken.get(method) ?? [];
    this.#untaken.set(method, queue);
    return queue;
  }
}
