import { digest } from '../../base/digest.js';

/** What Anthropic, OpenAI and Gemini all accept as a name. */
export const isPortable = (name: string): boolean => /^[A-Za-z_][\w-]{0,63}$/.test(name);

/** Gives each thing a distinct portable name: the one that it wants where possible, and the same on every request. */
export class NameTable {
  readonly #names = new Map<string, string>();
  readonly #taken = new Set<string>();

  nameFor(wanted: string, identity = wanted): string {
    let name = this.#names.get(identity);
    if (name !== undefined) return name;

    name = wanted;
    while (!isPortable(name) || this.#taken.has(name)) {
      // The end of a long name tells tools apart. Its start is a namespace that they share.
      const stem = wanted.replace(/[^\w-]/g, '_').slice(-54);
      name = `${/^[A-Za-z_]/.test(stem) ? '' : '_'}${stem}_${digest(identity + name, 8)}`;
    }
    this.#names.set(identity, name);
    this.#taken.add(name);
    return name;
  }
}
