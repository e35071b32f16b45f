import { digest } from '../../../base/digest.js';

/** Mistral takes exactly this many letters and digits, and every other provider takes them too. */
const portableLength = 9;

/** Call ids for one request. One provider's ids can be invalid at another, and some servers use one id many times. */
export class CallIds {
  readonly #valid: RegExp;
  readonly #uses = new Map<string, number>();

  constructor(valid: RegExp) {
    this.#valid = valid;
  }

  /** The id itself where it can stand, else one derived from it, which is the same on every request. */
  unique(id: string): string {
    const earlier = this.#uses.get(id) ?? 0;
    this.#uses.set(id, earlier + 1);
    return earlier === 0 && this.#valid.test(id) ? id : digest(`${earlier} ${id}`, portableLength);
  }
}
