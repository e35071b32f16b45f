import type { FrameChannel } from './frame-channel.js';

/** One end of a relay. While it is slow to read, those who write to it are paused, so nothing piles up in between. */
export class Peer {
  readonly valve: Valve;
  readonly #paused = new Set<Valve>();

  constructor(readonly channel: FrameChannel) {
    this.valve = new Valve(channel);
  }

  write(frames: Buffer, source?: Peer): void {
    if (this.channel.send(frames) || !source) return;
    source.valve.shut(this);
    this.#paused.add(source.valve);
  }

  drained(): void {
    for (const valve of this.#paused) valve.open(this);
    this.#paused.clear();
  }
}

/** Keeps a channel paused for as long as anyone has a reason to. */
export class Valve {
  readonly #reasons = new Set<unknown>();

  constructor(private readonly channel: Pick<FrameChannel, 'pause' | 'resume'>) {}

  shut(reason: unknown): void {
    if (this.#reasons.size === 0) this.channel.pause();
    this.#reasons.add(reason);
  }

  open(reason: unknown): void {
    if (this.#reasons.delete(reason) && this.#reasons.size === 0) this.channel.resume();
  }
}
