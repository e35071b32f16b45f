import { isObject, type JsonObject } from '../../base/json.js';
import { definitionOf, definitionTables, hasComposition, mapChildren } from './schema-children.js';
import { shrinkSchema } from './shrink-schema.js';

const types = new Set(['string', 'number', 'boolean', 'integer', 'object', 'array', 'null']);

/** The keywords that the engine keeps, in the order that it writes them. */
const keywords = [
  ...['$ref', 'type', 'description', 'encrypted', 'enum', 'items', 'minItems', 'properties', 'required'],
  ...['additionalProperties', 'anyOf', 'oneOf', 'allOf', ...definitionTables],
];

/** A schema that states no type gets the first that one of its keywords suggests. */
const typeHints = {
  object: ['properties', 'required', 'additionalProperties'],
  array: ['items', 'prefixItems'],
  string: ['enum', 'format'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
};

/** A client's input schema as the engine would send it upstream. The tests hold this to both real engines. */
export function engineSchema(inputSchema: unknown): JsonObject {
  const schema = lower(inputSchema);
  return shrinkSchema(withoutUnusedDefinitions(schema));
}

function lower(value: unknown): JsonObject {
  if (!isObject(value)) return { type: 'string' };
  const schema = mapChildren(value, lower);
  if ('const' in schema) schema.enum = [schema.const];
  for (const table of definitionTables) if (!isObject(schema[table])) schema[table] = undefined;

  const stated = [schema.type].flat().filter((type) => types.has(type as string));
  if (stated.length === 0 && !('$ref' in schema) && !hasComposition(schema)) {
    const hinted = Object.entries(typeHints).find(([, hints]) => hints.some((keyword) => keyword in schema));
    if (!hinted) return {};
    stated.push(hinted[0]);
  }
  schema.type = stated.length > 1 ? stated : stated[0];
  if (stated.includes('object') && !('properties' in schema)) schema.properties = {};
  if (stated.includes('array') && !('items' in schema)) schema.items = { type: 'string' };
  return Object.fromEntries(keywords.filter((key) => schema[key] != null).map((key) => [key, schema[key]]));
}

function withoutUnusedDefinitions({ $defs, definitions, ...root }: JsonObject): JsonObject {
  const tables = { $defs, definitions } as Record<string, JsonObject | undefined>;
  const used = new Set<unknown>();
  const visit = (schema: unknown, inDefinition: boolean): unknown => {
    if (!isObject(schema) || used.has(schema)) return schema;
    used.add(schema);
    const target = definitionOf(schema);
    if (target) visit(tables[target.table]?.[target.name], true);
    return mapChildren(schema, (child) => visit(child, inDefinition), inDefinition);
  };
  visit(root, false);

  for (const [name, table] of Object.entries(tables)) {
    const kept = Object.entries(table ?? {}).filter(([, schema]) => used.has(schema));
    if (kept.length > 0) root[name] = Object.fromEntries(kept);
  }
  return root;
}
