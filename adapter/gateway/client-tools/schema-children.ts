import { unescape } from 'node:querystring';
import { isObject, type JsonObject } from '../../base/json.js';

export const definitionTables = ['$defs', 'definitions'];
const compositions = ['anyOf', 'oneOf', 'allOf'];

export function hasComposition(schema: JsonObject): boolean {
  return compositions.some((keyword) => keyword in schema);
}

/** A copy of a schema with each schema directly inside it replaced. Named ones come out sorted, as the engine's do. */
export function mapChildren(schema: JsonObject, map: (child: unknown) => unknown, withDefinitions = true): JsonObject {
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
export function definitionOf({ $ref }: JsonObject): { table: string; name: string } | undefined {
  if (typeof $ref !== 'string') return undefined;
  const [start, table = '', name] = unescape($ref).split('/');
  if (start !== '#' || !definitionTables.includes(table) || name === undefined) return undefined;
  return { table, name: name.replaceAll('~1', '/').replaceAll('~0', '~') };
}
