import { isObject, type JsonObject } from '../../base/json.js';
import { NameTable } from './tool-names.js';

export interface PortableSchema {
  schema: JsonObject & { type: 'object'; properties: Record<string, JsonObject> };
  /** The parameters that had to be renamed: the provider's name for each, by the engine's. */
  renamed: Map<string, string>;
}

const compositions = ['allOf', 'anyOf', 'oneOf'];

/**
 * Providers want a plain object at the root of a tool's schema, and Anthropic wants plain parameter names.
 * The engine asks for neither. What lies below the root stays as it is.
 */
export function portableSchema(parameters: JsonObject): PortableSchema {
  const { $ref, allOf, anyOf, oneOf, not, enum: values, items, required: _, ...rest } = parameters;
  const { properties, required } = collect(parameters, parameters, new Set());

  const table = new NameTable();
  const renamed = new Map<string, string>();
  for (const key of properties.keys()) if (!/^[\w.-]{1,64}$/.test(key)) renamed.set(key, table.nameFor(key));
  const rename = (key: string): string => renamed.get(key) ?? key;

  // Gemini refuses a required name that has no schema.
  const known = required.filter((key) => properties.has(key));
  const schema = {
    ...rest,
    type: 'object' as const,
    // `encrypted` asks OpenAI to hide an argument, and is not JSON Schema.
    properties: Object.fromEntries([...properties].map(([key, { encrypted, ...value }]) => [rename(key), value])),
    ...(known.length > 0 && { required: [...new Set(known)].map(rename) }),
  };
  return { schema, renamed };
}

interface Members {
  properties: Map<string, JsonObject>;
  required: string[];
}

/** The parameters of every alternative. One is required if no alternative can do without it. */
function collect(schema: unknown, root: JsonObject, seen: Set<unknown>): Members {
  const members: Members = { properties: new Map(), required: [] };
  if (!isObject(schema) || seen.has(schema)) return members;
  seen.add(schema);

  for (const [key, value] of Object.entries(schema.properties ?? {})) {
    members.properties.set(key, isObject(value) ? value : {});
  }
  if (Array.isArray(schema.required)) members.required.push(...(schema.required as string[]));

  const groups = compositions.map((keyword) => ({ all: keyword === 'allOf', branches: schema[keyword] }));
  if (typeof schema.$ref === 'string') groups.push({ all: true, branches: [resolveReference(schema.$ref, root)] });
  for (const { all, branches } of groups) {
    if (!Array.isArray(branches)) continue;
    const parts = branches.map((branch) => collect(branch, root, seen));
    for (const part of parts) {
      for (const [key, value] of part.properties)
        members.properties.set(key, either(members.properties.get(key), value));
      members.required.push(...part.required.filter((key) => all || parts.every((p) => p.required.includes(key))));
    }
  }
  return members;
}

function either(first: JsonObject | undefined, second: JsonObject): JsonObject {
  return !first || JSON.stringify(first) === JSON.stringify(second) ? second : { anyOf: [first, second] };
}

export function resolveReference(reference: string, root: JsonObject): unknown {
  const [, ...path] = reference.split('/');
  return path.reduce<unknown>((node, key) => (isObject(node) ? node[key] : undefined), root);
}
