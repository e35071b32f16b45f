import type { Json, JsonObject } from '../../../base/json.js';

/** The part of JSON Schema that engines use. */
export interface SchemaNode {
  $ref?: string;
  type?: string | string[];
  enum?: Json[];
  properties?: Record<string, SchemaNode>;
  required?: string[];
  additionalProperties?: SchemaNode | boolean;
  items?: SchemaNode;
  oneOf?: SchemaNode[];
  anyOf?: SchemaNode[];
  allOf?: SchemaNode[];
  definitions?: Record<string, SchemaNode>;
}

interface Field {
  /** Such as `Thread.path`, or `ThreadItem(plan).text` in one variant of a union. */
  name: string;
  required: boolean;
  form: Form;
}

/** The fields of one variant, or those that all variants share. */
export type Fields = Map<string, Field>;

interface Content {
  name: string;
  /** JSON types. Empty where anything goes. */
  types: Set<string>;
  /** Enum values, and the tags of variants. */
  values: Set<string>;
  /** By tag; the shared fields are under the empty one. */
  variants: Map<string, Fields>;
  tagKey?: string;
  items?: Form;
  /** The values of a map. */
  entries?: Form;
}

interface Within {
  tag: string;
  isAlternative: boolean;
}

/** What a schema allows at one place, with references and unions resolved. Types recurse, so it unfolds on demand. */
export class Form {
  #content: Content | undefined;

  constructor(
    private readonly document: SchemaNode,
    readonly node: SchemaNode,
    /** What to call it if it refers to no named type. */
    private readonly place: string,
  ) {}

  get name(): string {
    return this.content.name;
  }

  get content(): Content {
    if (!this.#content) {
      this.#content = { name: this.place, types: new Set(), values: new Set(), variants: new Map() };
      this.#add(this.#content, this.node, { tag: '', isAlternative: false });
    }
    return this.#content;
  }

  /** The variant that an object is of, if the union has it. */
  tagOf(object: JsonObject): string | undefined {
    const tag = object[this.content.tagKey ?? ''];
    return typeof tag === 'string' && this.content.variants.has(tag) ? tag : undefined;
  }

  field(object: JsonObject, key: string): Field | undefined {
    const { variants } = this.content;
    return variants.get(this.tagOf(object) ?? '')?.get(key) ?? variants.get('')?.get(key);
  }

  /** A variant's own fields and the shared ones. */
  fieldsOf(tag: string): Fields {
    const { variants } = this.content;
    return new Map([...(variants.get('') ?? []), ...(variants.get(tag) ?? [])]);
  }

  #add(content: Content, node: SchemaNode, within: Within): void {
    if (node.$ref) {
      const path = node.$ref.split('/').slice(1);
      if (content.name === this.place) content.name = path.at(-1) ?? '';
      const target = path.reduce((parent, key) => (parent as Record<string, SchemaNode>)[key] ?? {}, this.document);
      return this.#add(content, target, { tag: within.tag, isAlternative: false });
    }
    for (const type of [node.type ?? []].flat()) content.types.add(type);
    for (const value of node.enum ?? []) if (typeof value === 'string') content.values.add(value);
    if (node.items) content.items ??= new Form(this.document, node.items, content.name);
    if (node.additionalProperties) {
      const entries = node.additionalProperties === true ? {} : node.additionalProperties;
      content.entries ??= new Form(this.document, entries, content.name);
    }
    const tag = node.properties ? this.#addFields(content, node, within) : within.tag;
    for (const part of node.allOf ?? []) this.#add(content, part, { ...within, tag });
    for (const part of [...(node.oneOf ?? []), ...(node.anyOf ?? [])])
      this.#add(content, part, { tag, isAlternative: true });
  }

  /** Gives the tag of the variant that the fields belong to. */
  #addFields(content: Content, { properties = {}, required = [] }: SchemaNode, within: Within): string {
    const tagKey =
      within.isAlternative && !within.tag ? required.find((key) => properties[key]?.enum?.length === 1) : undefined;
    const tag = tagKey === undefined ? within.tag : (properties[tagKey]?.enum?.[0] as string);
    if (tagKey !== undefined) {
      content.tagKey = tagKey;
      content.values.add(tag);
    }
    // The field of an alternative without a tag can be left out by choosing another.
    const binding = !within.isAlternative || tagKey !== undefined;
    const fields = content.variants.get(tag) ?? new Map<string, Field>();
    content.variants.set(tag, fields);
    for (const [key, node] of Object.entries(properties)) {
      const name = fieldName(content.name, tag, key);
      fields.set(key, { name, required: binding && required.includes(key), form: new Form(this.document, node, name) });
    }
    return tag;
  }
}

export const fieldName = (type: string, tag: string, key: string): string => `${type}${tag && `(${tag})`}.${key}`;
