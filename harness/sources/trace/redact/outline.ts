import { dig, digList, digText, isObject, type Json, type JsonObject } from '../../../base/json.js';

/** What some JSON Schemas allow at one place in a frame. Whatever it does not name is taken for the user's own. */
export class Outline {
  /** The values of its enums. */
  readonly words = new Set<Json>();
  /** The JSON types that it may have. */
  readonly types = new Set<Json | undefined>();
  readonly patterns: RegExp[] = [];
  /** A map or free JSON, whose keys are data too. */
  #open = false;
  readonly #fields = new Map<string, Json[]>();
  readonly #members: Json[] = [];
  readonly #items: Json[] = [];
  readonly #children = new Map<Json[], Outline>();

  constructor(
    schemas: Json[],
    private readonly root: Json,
  ) {
    const seen = new Set<Json | undefined>();
    for (const schema of schemas) this.#add(schema, seen);
  }

  /** Whether the protocol names all of its keys, so that an unknown one is a field of a later release. */
  get isStruct(): boolean {
    return this.#fields.size > 0 && !this.#open;
  }

  get items(): Outline {
    return this.#child(this.#items);
  }

  /** The value under a key that it does not name. */
  get member(): Outline {
    return this.#child(this.#members);
  }

  field(key: string): Outline | undefined {
    const schemas = this.#fields.get(key);
    return schemas && this.#child(schemas);
  }

  #child(schemas: Json[]): Outline {
    if (schemas.length === 0) return NOTHING;
    const child = this.#children.get(schemas) ?? new Outline(schemas, this.root);
    this.#children.set(schemas, child);
    return child;
  }

  #add(schema: Json | undefined, seen: Set<Json | undefined>): void {
    if (allowsAnything(schema)) this.#open = true;
    if (!isObject(schema) || seen.has(schema)) return;
    seen.add(schema);

    const target = digText(schema, '$ref')?.split('/').slice(1);
    if (target) this.#add(dig(this.root, ...target), seen);
    for (const part of ['oneOf', 'anyOf', 'allOf'].flatMap((key) => digList(schema, key))) this.#add(part, seen);
    for (const word of digList(schema, 'enum')) this.words.add(word);
    for (const type of [schema.type].flat()) this.types.add(type);
    if (typeof schema.keep === 'string') this.patterns.push(new RegExp(schema.keep));
    if (schema.items) this.#items.push(schema.items);
    if (schema.additionalProperties) {
      this.#open = true;
      this.#members.push(schema.additionalProperties);
    }
    for (const [key, field] of Object.entries((schema.properties ?? {}) as JsonObject)) {
      this.#fields.set(key, [...(this.#fields.get(key) ?? []), field ?? false]);
    }
  }
}

const allowsAnything = (schema: Json | undefined): boolean =>
  schema === true ||
  (isObject(schema) && Object.keys(schema).every((key) => /^(title|description|default)$/.test(key)));

/** A place that no schema describes. */
export const NOTHING = new Outline([], null);
