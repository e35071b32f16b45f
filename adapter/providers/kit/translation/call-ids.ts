import { digest } from '../../../base/digest.js';

/** Mistral takes exactly this many letters and digits, and every other provider takes them too. */
const portableLength = 9;

/**
 * Gives the call ids of one request: an id itself where it can stand, else one derived from it, which is the same on
 * every request. One provider's ids can be invalid at another, and some servers use one id many times.
 */
export function uniqueCallIds(valid: RegExp): (id: string) => string {
  const uses = new Map<string, number>();
  return (id) => {
    const earlier = uses.get(id) ?? 0;
    uses.set(id, earlier + 1);
    return earlier === 0 && valid.test(id) ? id : digest(`${earlier} ${id}`, portableLength);
  };
}
