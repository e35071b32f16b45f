import { unescape } from 'node:querystring';
import { isObject, type JsonObject } from '../../base/json.js';

const definitionTables = ['$defs', 'definitions'];
const compositions = ['anyOf', 'oneOf', 'allOf'];
const types = new Set(['string', 'number', 'boolean', 'integer', 'object', 'array', 'null']);

/** The keywords that the engine keeps, in the order that it writes them. */
const keywords = [
  ...['$ref', 'type', 'description', 'encrypted', 'enum', 'items', 'minItems', 'properties', 'required'],
  ...['additionalProperties', ...compositions, ...definitionTables],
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

const budgetBytes = 5000;
const keptDepth = 3;

type Edit = (schema: JsonObject, depth: number) => JsonObject;

/** What the engine gives up, in this order, until a schema fits its budget. */
const sacrifices: Edit[] = [
  ({ description, ...schema }) => schema,
  (schema, depth) => {
    const { $defs, definitions, ...rest } = schema;
    if (definitionOf(schema)) return {};
    return depth === 0 ? rest : schema;
  },
  (schema, depth) => (depth >= keptDepth && isNested(schema) ? {} : schema),
  (schema) => (hasComposition(schema) ? {} : schema),
];

function shrinkSchema(schema: JsonObject): JsonObject {
  for (const edit of sacrifices) {
    if (Buffer.byteLength(JSON.stringify(schema)) <= budgetBytes) break;
    schema = editAll(schema, edit, 0);
  }
  return schema;
}

function editAll(schema: JsonObject, edit: Edit, depth: number): JsonObject {
  const reachesDefinitions = edit === sacrifices[0];
  return mapChildren(edit(schema, depth), (child) => editAll(child as JsonObject, edit, depth + 1), reachesDefinitions);
}

function isNested(schema: JsonObject): boolean {
  return hasComposition(schema) || ['items', 'properties', 'additionalProperties', '$ref'].some((key) => key in schema);
}

function hasComposition(schema: JsonObject): boolean {
  return compositions.some((keyword) => keyword in schema);
}

/** A copy of a schema with each schema directly inside it replaced. Named ones come out sorted, as the engine's do. */
function mapChildren(schema: JsonObject, map: (child: unknown) => unknown, withDefinitions = true): JsonObject {
  const copy = { ...schema };
  for (const keyword of ['properties', ...(withDefinitions ? definitionTables : [])]) {
    const table = schema[keyword];
    if (!isObject(table)) continue;
    const names = Object.keys(table).sort();
    copy[keyword] = Object.fromEntries(names.map((name) => [name, map(table[name])]));
  }
  for (const keyword of compositions) {
    const branches = schema[keyword];
    if (Array.isArray(branches)) copy[keyword] = branches.map((branch) => map(branch));
  }
  if (schema.items != null) copy.items = map(schema.items);
  if (isObject(schema.additionalProperties)) copy.additionalProperties = map(schema.additionalProperties);
  return copy;
}

/** The root's definition that a schema refers to, or refers into. */
function definitionOf({ $ref }: JsonObject): { table: string; name: string } | undefined {
  if (typeof $ref !== 'string') return undefined;
  const [start, table = '', name] = unescape($ref).split('/');
  if (start !== '#' || !definitionTables.includes(table) || name === undefined) return undefined;
  return { table, name: name.replaceAll('~1', '/').replaceAll('~0', '~') };
}
