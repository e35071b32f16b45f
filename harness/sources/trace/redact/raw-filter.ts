import { digText, isObject, type Json, type JsonObject } from '../../../base/json.js';
import { SECRET_NAME, withoutCredentials } from './credentials.js';
import type { Placeholders } from './placeholders.js';

const STREAMS_FOLLOWED = 64;
const TAIL_LENGTH = 64;

const MORE = 'Zq7Zq7Zq7Zq7';

/** Whether text ends within a credential or just before one, as shown by what would happen to more of it. */
const endsInSecret = (text: string): boolean => !withoutCredentials(`${text}${MORE}@`, () => '').includes(MORE);

const OPEN_KEY_BLOCK = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?![^]*-----END)/;

/** Keeps everything but credentials, which it knows by the name of their field or by their form. */
export class RawFilter {
  /** The end of each streamed item: a credential may come a few characters at a time. */
  readonly #tails = new Map<string, string>();
  readonly #standIn: (secret: string) => string;

  constructor(placeholders: Placeholders) {
    this.#standIn = (secret) => placeholders.of(secret);
  }

  frame(frame: JsonObject): JsonObject {
    return this.#object(frame, false);
  }

  event(event: JsonObject): JsonObject {
    return this.#object(event, false);
  }

  text(text: string): string {
    return withoutCredentials(text, this.#standIn);
  }

  #object(object: JsonObject, secret: boolean): JsonObject {
    // A setting is written as a name and a value. An answer to the model's question may be a password.
    const holdsSecret = (key: string): boolean =>
      SECRET_NAME.test(key === 'value' ? (digText(object, 'keyPath') ?? digText(object, 'name') ?? '') : key) ||
      key === 'answers';
    const stream = digText(object, 'itemId') ?? digText(object, 'item_id');
    return Object.fromEntries(
      Object.entries(object).map(([key, value]) => [
        this.text(key),
        key === 'delta' && typeof value === 'string' && stream !== undefined
          ? this.#delta(value, stream)
          : this.#value(value, secret || holdsSecret(key), key),
      ]),
    );
  }

  #value(value: Json | undefined, secret: boolean, key: string): Json | undefined {
    if (Array.isArray(value)) {
      const followsFlag = (index: number): boolean => {
        const before = value[index - 1];
        return typeof before === 'string' && /^--?[\w-]+$/.test(before) && SECRET_NAME.test(before);
      };
      return value.map((item, index) => this.#value(item, secret || followsFlag(index), key) ?? null);
    }
    if (isObject(value)) return this.#object(value, secret);
    if (typeof value !== 'string') return value;
    if (secret) return this.#standIn(value);
    if (!key.endsWith('Base64')) return this.text(value);
    return Buffer.from(this.text(Buffer.from(value, 'base64').toString('latin1')), 'latin1').toString('base64');
  }

  #delta(delta: string, stream: string): string {
    const tail = this.#tails.get(stream) ?? '';
    const whole = tail + delta;
    const cleaned = this.text(delta);
    const continues = endsInSecret(tail) && /^[\w.+/=-]/.test(delta);
    const spans = continues || endsInSecret(whole) || this.text(whole) !== this.text(tail) + cleaned;

    if (tail === '' && this.#tails.size === STREAMS_FOLLOWED) this.#tails.clear();
    // A credential may be longer than a tail, so one that is under way is remembered by a beginning.
    const underWay = OPEN_KEY_BLOCK.exec(whole)?.[0].concat(whole.slice(-12)) ?? (spans && /\w$/.test(delta) && 'sk-');
    this.#tails.set(stream, underWay || whole.slice(-TAIL_LENGTH));
    return spans ? this.#standIn(delta) : cleaned;
  }
}
