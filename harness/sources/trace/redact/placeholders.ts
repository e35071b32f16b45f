import { hash } from 'node:crypto';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const ITEM_PREFIX = /^(msg|rs|fc|ctc|ws|call|resp)_/;
const REMEMBERED = 1024;

/**
 * Gives equal text equal stand-ins, without a table that would grow with the trace. They are digests under a secret
 * that is not in the trace, so a reader cannot test a guess.
 */
export class Placeholders {
  readonly #ids = new Map<string, string>();

  constructor(private readonly secret: string) {}

  of(text: string): string {
    if (text === '') return text;
    if (UUID.test(text) || ITEM_PREFIX.test(text)) return this.#id(text);
    if (/^(\/|(~|\.\.?)(\/|$))/.test(text) && !text.includes('\n') && text.length < 4096) return this.#path(text);
    return this.#word(text);
  }

  /** Ids keep their form, which the engine checks. The same few come in frame after frame. */
  #id(id: string): string {
    const known = this.#ids.get(id);
    if (known !== undefined) return known;
    const digest = this.#digest(id);
    const prefix = ITEM_PREFIX.exec(id)?.[0];
    const placeholder = prefix
      ? prefix + digest.slice(0, 16)
      : digest.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-7$3-8$4-$5');
    if (this.#ids.size === REMEMBERED) this.#ids.clear();
    if (id.length < 200) this.#ids.set(id, placeholder);
    return placeholder;
  }

  /** Name by name, so that a path stays inside another. */
  #path(path: string): string {
    return path
      .split('/')
      .map((name) => (/^(~|\.{0,2})$/.test(name) ? name : this.#word(name)))
      .join('/');
  }

  #word(text: string): string {
    return `text-${this.#digest(text).slice(0, 10)}`;
  }

  #digest(text: string): string {
    return hash('sha256', this.secret + text);
  }
}
