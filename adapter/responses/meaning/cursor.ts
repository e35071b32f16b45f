/** A value as JSON text, so that a long integer is not rounded, with its parts if it has any. */
export interface Literal {
  json: string;
  members?: Map<string, Literal>;
  items?: Literal[];
}

const maxDepth = 64;

const constants: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', '"': '"', "'": "'", '\\': '\\' };

/** A place in call markup. It reads values as models write them: in JSON, in Python, or in Gemma's notation. */
export class Cursor {
  at = 0;
  /** Python keeps the backslash of `\/`, where JSON drops it. */
  #isPython = false;

  constructor(readonly text: string) {}

  get rest(): string {
    return this.text.slice(this.at);
  }

  /** Moves past white space and a sticky pattern, or not at all. */
  take(pattern: RegExp): RegExpExecArray | undefined {
    const space = /\s*/y;
    space.lastIndex = this.at;
    space.test(this.text);
    pattern.lastIndex = space.lastIndex;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** Moves past the next match of a global pattern, and gives the text before it. */
  until(pattern: RegExp): string | undefined {
    const start = (pattern.lastIndex = this.at);
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match ? this.text.slice(start, match.index) : undefined;
  }

  /** Undefined unless the value is whole. Nothing is ever completed. */
  literal(depth = 0): Literal | undefined {
    if (depth > maxDepth) return undefined;
    if (this.take(/\{/y)) return this.#members(/:/y, /\}/y, depth);
    if (this.take(/\[/y)) {
      const items = this.#list(/\]/y, () => this.literal(depth + 1));
      return items && { json: `[${items.map(({ json }) => json).join()}]`, items };
    }
    const word = this.take(/(-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?|true|false|null|True|False|None)\b/y)?.[0];
    if (word) return { json: constants[word] ?? word };
    const text = this.#string();
    return text === undefined ? undefined : { json: JSON.stringify(text) };
  }

  /** The arguments of a Python call, from after its opening bracket. */
  keywords(): Literal | undefined {
    this.#isPython = true;
    const keywords = this.#members(/=/y, /\)/y, 0);
    this.#isPython = false;
    return keywords;
  }

  #members(separator: RegExp, closing: RegExp, depth: number): Literal | undefined {
    const entries = this.#list(closing, (): [string, Literal] | undefined => {
      const key = this.#string() ?? this.take(/[\w$.-]+/y)?.[0];
      const value = key !== undefined && this.take(separator) ? this.literal(depth + 1) : undefined;
      return value && [key ?? '', value];
    });
    return entries && objectOf(entries);
  }

  #list<T>(closing: RegExp, read: () => T | undefined): T[] | undefined {
    const list: T[] = [];
    while (!this.take(closing)) {
      const one = read();
      if (one === undefined) return undefined;
      list.push(one);
      if (!this.take(/,/y)) return this.take(closing) && list;
    }
    return list;
  }

  #string(): string | undefined {
    if (this.take(/<\|"\|>|<escape>/y)) return this.until(/<\|"\|>|<escape>/g);
    const [, raw, quote] = this.take(/(r?)("""|'''|"|')/y) ?? [];
    if (!quote) return undefined;
    const start = this.at;
    let end = start;
    while (end < this.text.length && !this.text.startsWith(quote, end)) end += this.text[end] === '\\' ? 2 : 1;
    this.at = Math.min(end + quote.length, this.text.length);
    if (end >= this.text.length) return undefined;
    const text = this.text.slice(start, end);
    return raw
      ? text
      : text.replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/g, (all, code: string) => this.#unescape(all, code));
  }

  /** An escape that neither language knows, such as `\.` in a pattern, keeps its backslash. */
  #unescape(written: string, code: string): string {
    if (code.startsWith('x') && !this.#isPython) return written;
    if (code.length > 1) return String.fromCharCode(parseInt(code.slice(1), 16));
    return code === '/' && !this.#isPython ? code : (escapes[code] ?? written);
  }
}

/** Undefined where a key comes twice, since either value may be the one that was meant. */
export function objectOf(entries: [string, Literal][]): Literal | undefined {
  const members = new Map(entries);
  const json = `{${entries.map(([key, value]) => `${JSON.stringify(key)}:${value.json}`).join()}}`;
  return members.size === entries.length ? { json, members } : undefined;
}

/** Undefined unless the text is one value and nothing more. */
export function parseLiteral(text: string): Literal | undefined {
  const cursor = new Cursor(text);
  const literal = cursor.literal();
  return cursor.rest.trim() === '' ? literal : undefined;
}
